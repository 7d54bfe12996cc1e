#include "abstrata/commands.h"

namespace abstrata {
namespace {

StudyFile study_of_rate(const Arguments& arguments) {
  StudyFile study = StudyFile::parse("rate", "");
  study.set({"rate", "rate", "successes"}, arguments.operands.at(0), "SUCCESSES");
  study.set({"rate", "rate", "trials"}, arguments.operands.at(1), "TRIALS");
  for (const std::string key : {"above", "credibility"}) {
    if (arguments.has(key)) study.set({"rate", "rate", key}, arguments.text(key), "--" + key);
  }
  return study;
}

Command rate_command() {
  return {
      "rate",
      "SUCCESSES TRIALS",
      "Gives Laplace's posterior of a rate: its mean, an interval and a tail.",
      "abstrata rate 241945 493472 --above 0.5",
      with_one_file_options({{"above", "RATE", "the level whose tail is wanted (default: 0.5)"},
                             {"credibility", "P", "the interval's probability (default: 0.95)"}}),
      [](const Arguments& arguments) {
        return run_one_file_study(arguments, [&] { return study_of_rate(arguments); });
      }};
}

const Subcommand rate_subcommand(rate_command);

}  // namespace
}  // namespace abstrata
