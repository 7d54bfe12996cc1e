#include "common/command_line.h"

#include <algorithm>
#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <charconv>
#include <cstdio>
#include <iostream>

#include "core/build_info.h"
#include "core/error.h"
#include "core/text.h"

namespace abstrata {
namespace {

namespace po = boost::program_options;

po::options_description describe_options(const Command& command) {
  po::options_description options("Options", 100, 60);
  for (const Option& option : command.options) {
    if (option.value.empty()) {
      options.add_options()(option.name.c_str(), option.help.c_str());
    } else {
      options.add_options()(option.name.c_str(), po::value<std::string>()->value_name(option.value),
                            option.help.c_str());
    }
  }
  options.add_options()("help,h", "show this help")("version", "show the version");
  return options;
}

Arguments parse_words(const po::options_description& options,
                      const std::vector<std::string>& words) {
  // An abbreviation that works today would break when a later release adds an option.
  constexpr int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
  Arguments arguments;
  try {
    const auto parsed = po::command_line_parser(words).options(options).style(style).run();
    for (const po::option& option : parsed.options) {
      auto& values =
          option.position_key >= 0 ? arguments.operands : arguments.options[option.string_key];
      values.insert(values.end(), option.value.begin(), option.value.end());
    }
  } catch (const po::unknown_option& error) {
    std::vector<std::string> valid;
    for (const auto& option : options.options()) valid.push_back("--" + option->long_name());
    const std::string word = error.get_option_name().substr(0, error.get_option_name().find('='));
    refuse("unknown option '{}'. {}", word, suggest(word, valid));
  } catch (const po::error& error) {
    refuse("{}. See --help.", error.what());
  }
  return arguments;
}

void check_counts(const std::string& usage, const Command& command, const Arguments& arguments) {
  for (const Option& option : command.options) {
    const std::string name = option.name.substr(0, option.name.find(','));
    if (!option.repeats && arguments.all(name).size() > 1) {
      refuse("--{} is given more than once. Keep one.", name);
    }
  }
  const auto wanted = static_cast<size_t>(std::ranges::count(command.operands, ' ') + 1);
  const size_t given = arguments.operands.size();
  if (given < wanted || (given > wanted && !command.operands.ends_with("..."))) {
    refuse("expected {}, and found {}.\n{}\nExample: {}", command.operands,
           given == 0 ? "nothing" : join(arguments.operands, " "), usage, command.example);
  }
}

}  // namespace

std::vector<std::string> Arguments::all(const std::string& name) const {
  return has(name) ? options.at(name) : std::vector<std::string>{};
}

std::string Arguments::text(const std::string& name, const std::string& fallback) const {
  return has(name) ? options.at(name).at(0) : fallback;
}

int64_t Arguments::integer(const std::string& name, int64_t fallback, int64_t least) const {
  if (!has(name)) return fallback;
  const std::string given = text(name);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), value);
  if (error != std::errc() || end != given.data() + given.size() || value < least) {
    refuse("--{} is '{}'. Give a whole number of at least {}.", name, given, least);
  }
  return value;
}

double Arguments::seconds(const std::string& name, double fallback) const {
  if (!has(name)) return fallback;
  const std::string given = text(name);
  int days = 0;
  int hours = 0;
  int minutes = 0;
  int whole_seconds = 0;
  char rest = 0;
  const size_t dash = given.find('-');
  const char* const clock = given.c_str() + (dash == std::string::npos ? 0 : dash + 1);
  if (std::sscanf(clock, "%9d:%2d:%2d%c", &hours, &minutes, &whole_seconds, &rest) == 3 &&
      (dash == std::string::npos || std::sscanf(given.c_str(), "%9d-", &days) == 1) &&
      std::min({days, hours, minutes, whole_seconds}) >= 0) {
    return ((24.0 * days + hours) * 60 + minutes) * 60 + whole_seconds;
  }
  const std::map<std::string, double> units{{"", 1},     {"s", 1},    {"m", 60},
                                            {"min", 60}, {"h", 3600}, {"d", 86400}};
  double number = -1;
  const char* const unit = std::from_chars(given.data(), given.data() + given.size(), number).ptr;
  if (!(number >= 0) || !units.contains(unit)) {
    refuse("--{} is '{}'. Give a time such as 90s, 45m, 1.5h or 11:30:00.", name, given);
  }
  return number * units.at(unit);
}

int run_command(const std::string& program, const Command& command,
                const std::vector<std::string>& words) {
  const po::options_description options = describe_options(command);
  const Arguments arguments = parse_words(options, words);
  const std::string usage = fmt::format("Usage: {} {} [options]", program, command.operands);
  if (arguments.has("help")) {
    std::cout << usage << "\n\n"
              << command.purpose << "\n\n"
              << options << "\nExample:\n  " << command.example << '\n';
    return exit_done;
  }
  if (arguments.has("version")) {
    std::cout << build_description() << '\n';
    return exit_done;
  }
  check_counts(usage, command, arguments);
  return command.run(arguments);
}

int exit_code_of(const std::function<int()>& body) {
  try {
    const int code = body();
    if (!std::cout.flush()) fail("cannot write to standard output");
    return code;
  } catch (const InputError& error) {
    std::cerr << "error: " << error.what() << '\n';
    return exit_bad_input;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return exit_failed;
  }
}

}  // namespace abstrata
