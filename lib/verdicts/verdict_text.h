#pragma once

#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "verdicts/verdict.h"

namespace abstrata {

/// "mnist", "both against mnist", "mnist (persistent)".
std::string subject_of(const Verdict& verdict);

/// The outcome in words, with the controls that failed or the reason why it is undecided.
std::string ruling_of(const Verdict& verdict);

/// A line each for the measure as the paper takes it, the same without flagged layers if that
/// differs, and each control.
std::vector<std::string> grounds_of(const Verdict& verdict);

/// What a reader should know about all verdicts on a claim; often nothing.
std::string caveat_of(const Claim& claim);

void print_verdicts(std::span<const Verdict> verdicts, std::ostream& out);

}  // namespace abstrata
