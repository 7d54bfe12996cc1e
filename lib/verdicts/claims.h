#pragma once

#include <vector>

#include "results/recorded_study.h"
#include "verdicts/verdict.h"

namespace abstrata {

/// The paper's claims in order, each for every data set, pair and variant that has its measure.
std::vector<Verdict> judge_claims(const Measurements& measurements, const RecordedStudy& study);

}  // namespace abstrata
