#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace abstrata {

struct Option {
  std::string name;   ///< "output", or "output,o" with a short form.
  std::string value;  ///< What its value is called in the help; empty for a switch.
  std::string help;
  bool repeats = false;
};

/// A parsed command line. Options go by their long names.
struct Arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>> options;

  bool has(const std::string& name) const { return options.contains(name); }
  std::vector<std::string> all(const std::string& name) const;
  std::string text(const std::string& name, const std::string& fallback = "") const;
  /// Refuses anything but a whole number of at least `least`.
  int64_t integer(const std::string& name, int64_t fallback, int64_t least) const;
  /// Takes seconds, a number with the unit s, m, h or d, or H:MM:SS with an optional "DAYS-".
  double seconds(const std::string& name, double fallback) const;
};

struct Command {
  std::string name;      ///< "run"
  std::string operands;  ///< "STUDY.toml". One word for each; "FILE..." is one or more.
  std::string purpose;   ///< One line.
  std::string example;
  std::vector<Option> options;
  std::function<int(const Arguments&)> run;
};

/// Parses `words` and runs the command, or answers --help or --version. `program` is what the user
/// typed before `words`.
int run_command(const std::string& program, const Command& command,
                const std::vector<std::string>& words);

/// Returns the exit code of `body`, or prints what it throws and returns the code for that.
int exit_code_of(const std::function<int()>& body);

}  // namespace abstrata
