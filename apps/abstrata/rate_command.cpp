#include "abstrata/commands.h"
#include "abstrata/key_options.h"

namespace abstrata {
namespace {

std::vector<Key> rate_options() {
  return keys_of_planner("rate",
                         [](auto& name) { return name != "successes" && name != "trials"; });
}

StudyFile study_of_rate(const Arguments& arguments) {
  StudyFile study = StudyFile::parse("rate", "");
  study.set({"rate", "rate", "successes"}, arguments.operands.at(0), "SUCCESSES");
  study.set({"rate", "rate", "trials"}, arguments.operands.at(1), "TRIALS");
  set_keys(study, {"rate", "rate"}, rate_options(), arguments);
  return study;
}

Command rate_command() {
  return {"rate",
          "SUCCESSES TRIALS",
          "Gives Laplace's posterior of a rate: its mean, an interval and a tail.",
          "abstrata rate 241945 493472 --above 0.5",
          with_one_file_options(options_for(rate_options())),
          [](const Arguments& arguments) {
            return run_one_file_study(arguments, [&] { return study_of_rate(arguments); });
          }};
}

const Subcommand rate_subcommand(rate_command);

}  // namespace
}  // namespace abstrata
