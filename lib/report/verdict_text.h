#pragma once

#include <ostream>
#include <span>
#include <string>

#include "report/verdict.h"

namespace abstrata {

/// "mnist", "both against mnist", "mnist (persistent)".
std::string subject_of(const Verdict& verdict);

/// The outcome in words, with the controls that failed or the reason why it is undecided.
std::string ruling_of(const Verdict& verdict);

/// Sentences that give the measure, the measure as the paper takes it, and each control.
std::string grounds_of(const Verdict& verdict);

/// What a reader should know about all verdicts on a claim; often nothing.
std::string caveat_of(const Claim& claim);

void print_verdicts(std::span<const Verdict> verdicts, std::ostream& out);

}  // namespace abstrata
