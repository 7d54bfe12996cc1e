#include "data/prepare/coding.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/error.h"
#include "data/prepare/medians.h"
#include "kernels/counts/number_scans.h"

namespace abstrata {
namespace {

constexpr std::string_view threshold_remedy =
    "Set `threshold` (--threshold) to a number or to median, or leave columns out with `drop` "
    "(--drop).";

bool is_zero_one(const ValueSurvey& survey) {
  return survey.whole && survey.least >= 0 && survey.most <= 1;
}

bool is_within_spins(const ValueSurvey& survey) {
  return survey.whole && survey.least == -1 && survey.most <= 1;
}

bool fits_float(const RawArray& array, const ValueSurvey& survey) {
  const double largest = std::max(-survey.least, survey.most);
  if (largest > FLT_MAX) return false;
  if (std::holds_alternative<std::vector<float>>(array.values)) return true;
  if (survey.whole && largest <= 0x1p24) return true;
  const auto fits = [](double value) { return static_cast<float>(value) == value; };
  return std::visit([&](const auto& all) { return std::ranges::all_of(all, fits); }, array.values);
}

/// "PLACE holds VALUE", for the first value that is `wanted`.
std::string first_value(const RawArray& array, bool (*wanted)(double)) {
  std::vector<double> values(array.columns());
  for (size_t row = 0; row < array.rows(); ++row) {
    array.copy_row(row, values);
    const auto found = std::ranges::find_if(values, wanted);
    if (found == values.end()) continue;
    const std::string place = array.place(row, found - values.begin());
    return std::isnan(*found) ? place + " holds NaN"
                              : fmt::format("{} holds {:.9g}", place, *found);
  }
  fail("{} lacks a value that its survey found", array.origin);
}

ValueSurvey survey_finite(const RawArray& array) {
  const ValueSurvey survey =
      std::visit([](const auto& values) { return survey_values(std::span(values)); }, array.values);
  if (!survey.finite) {
    refuse("{}. Fill in or remove that sample, or leave the column out with `drop` (--drop).",
           first_value(array, [](double value) { return !std::isfinite(value); }));
  }
  return survey;
}

std::string explain_not_binary(const RawArray& array, const ValueSurvey& survey) {
  if (is_within_spins(survey)) {
    return fmt::format(
        "{} and {}, but bits are either 0/1 or -1/+1. Set `threshold` (--threshold) to 0 to count "
        "0 with -1, or to -1 to count it with +1.",
        first_value(array, [](double value) { return value == -1; }),
        first_value(array, [](double value) { return value == 0; }));
  }
  return fmt::format(
      "{}, which is not a bit. {}",
      first_value(array, [](double value) { return value != 0 && std::abs(value) != 1; }),
      threshold_remedy);
}

Coding cut_at(Coding::Kind kind, const RawArray& array, double threshold, std::string description) {
  return {.kind = kind,
          .thresholds = std::vector(array.columns(), threshold),
          .description = std::move(description)};
}

Coding random_coding(const RawArray& array, const ValueSurvey& survey) {
  if (survey.least < 0 || survey.most > (survey.whole ? 255 : 1)) {
    refuse(
        "{} holds values from {:.9g} to {:.9g}. Random bits need probabilities from 0 to 1 or "
        "whole pixels from 0 to 255. {}",
        array.origin, survey.least, survey.most, threshold_remedy);
  }
  const double certain = survey.most > 1 ? 255 : 1;
  return {.kind = Coding::Kind::random,
          .certain = certain,
          .description = fmt::format("1 with probability value / {}", certain)};
}

// Thresholds lie midway between the values, so that they suit interpolated pixels too.
Coding unasked_coding(const RawArray& array, const ValueSurvey& survey, bool cut_pixels) {
  if (is_zero_one(survey)) return cut_at(Coding::Kind::bits, array, 0.5, "0/1");
  if (is_within_spins(survey) && !survey.has_zero)
    return cut_at(Coding::Kind::bits, array, 0, "-1/+1");
  if (cut_pixels && array.format == Format::idx &&
      std::holds_alternative<std::vector<uint8_t>>(array.values)) {
    if (survey.most < 128) {
      refuse("{} has no pixel above {}, so all would become 0 at the usual threshold of 128. {}",
             array.origin, survey.most, threshold_remedy);
    }
    return cut_at(Coding::Kind::above, array, 127.5, "1 where the pixel is 128 or more");
  }
  return {.kind = Coding::Kind::real,
          .fits_float = fits_float(array, survey),
          .description = fmt::format("{} from {:.6g} to {:.6g}",
                                     survey.whole ? "whole numbers" : "real values", survey.least,
                                     survey.most),
          .why_not_binary = explain_not_binary(array, survey)};
}

Coding coding_for(const RawArray& array, const ValueSurvey& survey, Threshold threshold) {
  if (threshold.kind == Threshold::Kind::random) return random_coding(array, survey);
  if (threshold.kind == Threshold::Kind::median) {
    return {.kind = Coding::Kind::above,
            .thresholds = column_medians(array),
            .description = "1 where above the column's median"};
  }
  if (threshold.kind == Threshold::Kind::value) {
    // In a file of floats, a stored 0.1 is not above the threshold 0.1.
    const bool narrow = std::holds_alternative<std::vector<float>>(array.values) &&
                        std::abs(threshold.value) <= FLT_MAX;
    return cut_at(Coding::Kind::above, array,
                  narrow ? static_cast<float>(threshold.value) : threshold.value,
                  fmt::format("1 where above {}", threshold.value));
  }
  return unasked_coding(array, survey, threshold.kind == Threshold::Kind::automatic);
}

}  // namespace

Coding choose_coding(const RawArray& array, Threshold threshold) {
  const ValueSurvey survey = survey_finite(array);
  Coding coding = coding_for(array, survey, threshold);
  coding.least = survey.least;
  return coding;
}

Coding continue_coding(const RawArray& array, const Coding& first) {
  const ValueSurvey survey = survey_finite(array);
  Coding coding = first;
  if (first.kind == Coding::Kind::real) coding.fits_float = fits_float(array, survey);
  if (first.kind == Coding::Kind::bits) {
    coding = unasked_coding(array, survey, false);
    if (coding.kind != Coding::Kind::bits) throw InputError(coding.why_not_binary);
  }
  if (first.kind == Coding::Kind::random && random_coding(array, survey).certain > first.certain) {
    refuse("{} holds pixels up to {}, and the training rows hold probabilities. Scale both alike.",
           array.origin, survey.most);
  }
  coding.least = survey.least;
  return coding;
}

}  // namespace abstrata
