#include <iostream>

#include "abstrata/commands.h"
#include "core/error.h"
#include "core/text.h"
#include "data/fetch/fetch.h"
#include "schedule/ranks.h"

namespace abstrata {
namespace {

int fetch_named_sets(const Arguments& arguments) {
  if (launched_rank() != 0) return exit_done;  // Several ranks would write the same files.
  for (const std::string& name : arguments.operands) {
    if (find_known_set(name) != nullptr) continue;
    refuse("'{}' is not a known data set. {}", name, suggest(name, known_set_names()));
  }
  if (arguments.has("mirror") && arguments.text("mirror").find("://") == std::string::npos) {
    refuse("--mirror is '{}'. Give an address that starts with https://, http:// or file://.",
           arguments.text("mirror"));
  }
  for (const std::string& name : arguments.operands) {
    fetch_set(*find_known_set(name), data_directory(arguments), arguments.text("mirror"),
              std::cerr);
  }
  return exit_done;
}

Command fetch_command() {
  return {"fetch",
          "NAME...",
          "Downloads known data sets: " + join(known_set_names()) + ".",
          "abstrata fetch mnist emnist-letters --data-dir ~/data",
          {data_directory_option(),
           {"mirror", "ADDRESS", "download from ADDRESS/NAME/ in place of the official sites"}},
          fetch_named_sets};
}

const Subcommand fetch_subcommand(fetch_command);

}  // namespace
}  // namespace abstrata
