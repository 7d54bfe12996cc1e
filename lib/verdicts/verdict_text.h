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

/// The same in a few words.
std::string plain_ruling_of(const Verdict& verdict);

/// A line each for the measure as the paper takes it, as the verdict takes it if that differs, the
/// legs of a turn, and each control.
std::vector<std::string> grounds_of(const Verdict& verdict);

void print_verdicts(std::span<const Verdict> verdicts, std::ostream& out);

}  // namespace abstrata
