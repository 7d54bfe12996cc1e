// abstrata ANALYSIS FILE: a study of one data set, one analysis and no network.

#include <algorithm>
#include <cctype>

#include "abstrata/commands.h"
#include "abstrata/key_options.h"
#include "tasks/inputs/data_keys.h"

namespace abstrata {
namespace {

/// The file's name without its endings, made fit to name a data set.
std::string data_name_of(const std::string& source) {
  std::filesystem::path file = split_source(source).file;
  if (file == standard_input) return "stdin";
  if (file.extension() == ".gz") file.replace_extension();
  std::string name = file.stem();
  std::ranges::replace_if(
      name, [](unsigned char c) { return c == '>' || std::iscntrl(c) != 0; }, '_');
  constexpr size_t longest_name = 64;
  return name.size() > longest_name || name.find_first_not_of('.') == name.npos ? "data" : name;
}

Command file_command(const Planner& planner) {
  const std::vector<Key> own = planner.tables.empty() ? std::vector<Key>{} : planner.tables[0].keys;
  const std::vector<Key> reading = keys_of<ReadingKeys>().keys;
  const std::vector<Key> of_data = keys_of_planner("data", [&](const std::string& name) {
    return std::ranges::count(reading, name, &Key::name) +
               std::ranges::count(planner.command.data_keys, name) >
           0;
  });
  std::vector<Option> options = options_for(own);
  std::ranges::move(options_for(of_data), std::back_inserter(options));
  const auto study_of = [=, analysis = planner.name](const Arguments& arguments) {
    const std::string& source = arguments.operands.at(0);
    const std::string name = data_name_of(source);
    StudyFile study =
        StudyFile::parse(name, "network.layers = []\nanalysis.run = ['" + analysis + "']");
    study.set({"data", name, "source"}, quote_toml(source), "FILE");
    set_keys(study, {"data", name}, of_data, arguments);
    set_keys(study, {analysis}, own, arguments);
    return study;
  };
  return {planner.name,
          "FILE",
          planner.command.purpose,
          "abstrata " + planner.name + " " + planner.command.example,
          with_one_file_options(options),
          [study_of](const Arguments& arguments) {
            return run_one_file_study(arguments, [&] { return study_of(arguments); });
          }};
}

}  // namespace

std::vector<Command> file_commands() {
  std::vector<Command> commands;
  for (const Planner& planner : all_planners()) {
    if (!planner.command.purpose.empty()) commands.push_back(file_command(planner));
  }
  return commands;
}

}  // namespace abstrata
