#include "kernels/counts/number_scans.h"

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/counts/number_scans.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
ValueSurvey survey_typed(std::span<const T> values) {
  const hn::ScalableTag<T> tag;
  constexpr size_t lanes = hn::MaxLanes(tag);
  // The last vector is filled up with the first value, which changes nothing.
  const size_t in_vectors = values.size() - values.size() % lanes;
  std::array<T, lanes> spare;
  spare.fill(values[0]);
  std::ranges::copy(values.subspan(in_vectors), spare.begin());
  auto least = hn::Set(tag, values[0]);
  auto most = least;
  auto zero = hn::FirstN(tag, 0);
  auto finite = hn::Not(zero);
  auto whole = finite;
  for (size_t i = 0; i <= in_vectors; i += lanes) {
    const auto value = hn::LoadU(tag, i < in_vectors ? &values[i] : spare.data());
    least = hn::Min(least, value);
    most = hn::Max(most, value);
    zero = hn::Or(zero, hn::Eq(value, hn::Zero(tag)));
    if constexpr (std::is_floating_point_v<T>) {
      finite = hn::And(finite, hn::IsFinite(value));
      whole = hn::And(whole, hn::Eq(value, hn::Trunc(value)));
    }
  }
  ValueSurvey survey{.finite = hn::AllTrue(tag, finite),
                     .whole = hn::AllTrue(tag, whole),
                     .has_zero = !hn::AllFalse(tag, zero)};
  hn::StoreU(least, tag, spare.data());
  survey.least = static_cast<double>(std::ranges::min(spare));
  hn::StoreU(most, tag, spare.data());
  survey.most = static_cast<double>(std::ranges::max(spare));
  // Whether 0 or -0 is the least must not depend on the width of a vector.
  if (survey.finite && survey.least == 0) {
    survey.least = static_cast<double>(*std::ranges::find(values, T{}));
  }
  return survey;
}

template <class T>
uint64_t cut_word(const T* values, const T* thresholds, size_t count) {
  static_assert(std::endian::native == std::endian::little);
  const hn::CappedTag<T, 16> tag;  // Wider ones would leave more of a row to the second loop.
  constexpr size_t lanes = hn::MaxLanes(tag);
  uint64_t word = 0;
  size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Gt(hn::LoadU(tag, values + i), hn::LoadU(tag, thresholds + i)),
                      reinterpret_cast<uint8_t*>(&bits));
    word |= bits << i;
  }
  for (; i < count; ++i) word |= uint64_t{values[i] > thresholds[i]} << i;
  return word;
}

template <class T>
void cut_typed(MatrixToCut<T> matrix, std::span<const size_t> rows, uint64_t* words) {
  const size_t columns = matrix.thresholds.size();
  for (const size_t row : rows) {
    for (size_t first = 0; first < columns; first += 64) {
      *words++ = cut_word(&matrix.values[row * columns + first], &matrix.thresholds[first],
                          std::min<size_t>(64, columns - first));
    }
  }
}

ValueSurvey survey_any(const OfAnyNumber<NumberSpan>& values) {
  return std::visit([](auto typed) { return survey_typed(typed); }, values);
}

void cut_any(const OfAnyNumber<MatrixToCut>& matrix, std::span<const size_t> rows,
             uint64_t* words) {
  std::visit([&](auto typed) { cut_typed(typed, rows, words); }, matrix);
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(survey_any);
HWY_EXPORT(cut_any);

ValueSurvey survey_values(const OfAnyNumber<NumberSpan>& values) {
  return ABSTRATA_DISPATCH(survey_any)(values);
}

void cut_rows(const OfAnyNumber<MatrixToCut>& matrix, std::span<const size_t> rows,
              uint64_t* words) {
  ABSTRATA_DISPATCH(cut_any)(matrix, rows, words);
}

}  // namespace abstrata
#endif
