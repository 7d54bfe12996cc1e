#include "abstrata/commands.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace abstrata {
namespace {

/// A list through the subcommands themselves, so that registering one cannot fail.
const Subcommand* latest_subcommand = nullptr;

}  // namespace

Subcommand::Subcommand(Command (*maker)()) noexcept
    : make(maker), earlier(std::exchange(latest_subcommand, this)) {}

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  for (const Subcommand* next = latest_subcommand; next != nullptr; next = next->earlier) {
    commands.push_back(next->make());
  }
  std::ranges::sort(commands, {}, &Command::name);
  return commands;
}

Option data_directory_option() {
  return {"data-dir", "DIR", "where known data sets are (default: $ABSTRATA_DATA, else ./data)"};
}

std::filesystem::path data_directory(const Arguments& arguments) {
  const char* const from_environment = std::getenv("ABSTRATA_DATA");
  return arguments.text("data-dir", from_environment != nullptr ? from_environment : "data");
}

}  // namespace abstrata
