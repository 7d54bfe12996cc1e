#include <set>

#include "abstrata/commands.h"
#include "abstrata/key_options.h"
#include "core/error.h"

namespace abstrata {
namespace {

std::vector<Key> recording_options() {
  return keys_of_planner("assemblies", [](auto& name) { return name != "spikes"; });
}

StudyFile study_of_recording(const Arguments& arguments) {
  const std::string name = "recording";
  StudyFile study = StudyFile::parse(name, "");
  study.set({"assemblies", name, "spikes"}, quote_toml(arguments.operands.at(0)), "SPIKES");
  set_keys(study, {"assemblies", name}, recording_options(), arguments);
  std::set<std::string> epochs;
  for (const std::string& epoch : arguments.all("epoch")) {
    const size_t equals = epoch.find('=');
    if (equals == std::string::npos)
      refuse("--epoch {}: give a name and a file, as in --epoch post={}.", epoch, epoch);
    const std::string epoch_name = epoch.substr(0, equals);
    if (!epochs.insert(epoch_name).second)
      refuse("--epoch: '{}' is given twice. Put its intervals in one file.", epoch_name);
    study.set({"assemblies", name, "epochs", epoch_name}, quote_toml(epoch.substr(equals + 1)),
              "--epoch");
  }
  return study;
}

Command assemblies_command() {
  std::vector<Option> options = options_for(recording_options());
  options.insert(options.begin() + 1,
                 {"epoch", "NAME=FILE", "intervals in which to measure their reactivation", true});
  return {"assemblies",
          "SPIKES",
          "Finds cell assemblies in `time cell` text, a Phy folder or an NWB file, and their "
          "reactivation.",
          "abstrata assemblies spikes.txt --task maze.txt --epoch post=sleep.txt --time-unit ms",
          with_one_file_options(options),
          [](const Arguments& arguments) {
            return run_one_file_study(arguments, [&] { return study_of_recording(arguments); });
          }};
}

const Subcommand assemblies_subcommand(assemblies_command);

}  // namespace
}  // namespace abstrata
