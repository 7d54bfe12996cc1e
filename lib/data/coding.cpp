#include "data/coding.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "core/error.h"
#include "core/threads.h"

namespace abstrata {
namespace {

constexpr std::string_view threshold_remedy =
    "Set `threshold` (--threshold) to a number or to median, or leave columns out with `drop` "
    "(--drop).";

struct ValueSurvey {
  double least = INFINITY;
  double most = -INFINITY;
  bool finite = true;
  bool whole = true;
  bool has_zero = false;
  bool fits_float = true;

  bool zero_one() const { return whole && least >= 0 && most <= 1; }
  bool spins() const { return whole && least == -1 && most <= 1 && !has_zero; }
};

template <class T>
ValueSurvey survey_values(const std::vector<T>& values) {
  ValueSurvey survey;
  T least = values[0];
  T most = values[0];
  const T* const first = values.data();
#pragma omp simd reduction(min : least) reduction(max : most)
  for (size_t i = 0; i < values.size(); ++i) {
    least = first[i] < least ? first[i] : least;
    most = first[i] > most ? first[i] : most;
  }
  if constexpr (std::is_floating_point_v<T>) {
    survey.finite = std::ranges::all_of(values, [](T value) { return std::isfinite(value); });
    survey.whole = std::ranges::all_of(values, [](T value) { return value == std::trunc(value); });
  }
  if constexpr (sizeof(T) > 2 && !std::is_same_v<T, float>) {
    survey.fits_float = std::ranges::all_of(values, [](double value) {
      return std::abs(value) <= FLT_MAX && static_cast<float>(value) == value;
    });
  }
  survey.least = static_cast<double>(least);
  survey.most = static_cast<double>(most);
  survey.has_zero = std::ranges::find(values, T{}) != values.end();
  return survey;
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
      std::visit([](const auto& values) { return survey_values(values); }, array.values);
  if (!survey.finite) {
    refuse("{}. Fill in or remove that sample, or leave the column out with `drop` (--drop).",
           first_value(array, [](double value) { return !std::isfinite(value); }));
  }
  return survey;
}

std::string explain_not_binary(const RawArray& array, const ValueSurvey& survey) {
  if (survey.whole && survey.least == -1 && survey.most <= 1) {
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

std::vector<double> column_medians(const RawArray& array) {
  const size_t columns = array.columns();
  std::vector<double> medians(columns);
  parallel_for(columns, [&](size_t column) {
    std::vector<double> values(array.rows());
    std::visit(
        [&](const auto& all) {
          for (size_t row = 0; row < values.size(); ++row) {
            values[row] = static_cast<double>(all[row * columns + column]);
          }
        },
        array.values);
    const auto lower = values.begin() + (values.size() - 1) / 2;
    std::nth_element(values.begin(), lower, values.end());
    const double upper =
        values.size() % 2 == 1 ? *lower : *std::min_element(lower + 1, values.end());
    medians[column] = std::midpoint(*lower, upper);
  });
  return medians;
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
  if (survey.zero_one()) return cut_at(Coding::Kind::bits, array, 0.5, "0/1");
  if (survey.spins()) return cut_at(Coding::Kind::bits, array, 0, "-1/+1");
  if (cut_pixels && array.format == Format::idx &&
      std::holds_alternative<std::vector<uint8_t>>(array.values)) {
    if (survey.most < 128) {
      refuse("{} has no pixel above {}, so all would become 0 at the usual threshold of 128. {}",
             array.origin, survey.most, threshold_remedy);
    }
    return cut_at(Coding::Kind::above, array, 127.5, "1 where the pixel is 128 or more");
  }
  return {.kind = Coding::Kind::real,
          .fits_float = survey.fits_float,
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
  coding.fits_float = survey.fits_float;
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
