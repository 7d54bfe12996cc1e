#include "analysis/spectrum/shuffles.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "analysis/random_ones.h"
#include "support/interruptions.h"
#include "support/spectra.h"

namespace abstrata {
namespace {

/// The share of 600 draws with a signal. For a true 5%, its standard error is 0.009.
double false_signal_rate(const auto& draw, Rearrangement rearrangement) {
  constexpr size_t draws = 600;
  double signals = 0;
  for (uint64_t seed = 0; seed < draws; ++seed) {
    const Spectrum spectrum =
        spectrum_of(draw(seed), {0, 19, rearrangement}, SecondMoment::correlation, seed);
    signals += spectrum.count_above(spectrum.threshold()) > 0 ? 1 : 0;
  }
  return signals / draws;
}

TEST(Shuffles, TheThresholdIsCrossedByOneDrawOfNoiseInTwenty) {
  EXPECT_NEAR(false_signal_rate([](uint64_t seed) { return random_bits(150, 12, 0.2, seed); },
                                Rearrangement::shuffle),
              0.05, 0.027);
  EXPECT_NEAR(false_signal_rate([](uint64_t seed) { return normal_samples(10, 25, seed); },
                                Rearrangement::shuffle),
              0.05, 0.027);
}

TEST(Shuffles, SlowIndependentCellsFoolShufflesButNotCircularShifts) {
  const auto slow_cells = [](uint64_t seed) {
    BitMatrix bits = random_bits(300, 8, 0.1, seed);
    for (size_t row = 1; row < bits.rows(); ++row) bits.row(row)[0] ^= bits.row(row - 1)[0];
    return bits;
  };
  EXPECT_GT(false_signal_rate(slow_cells, Rearrangement::shuffle), 0.5);
  EXPECT_NEAR(false_signal_rate(slow_cells, Rearrangement::circular_shift), 0.05, 0.027);
}

TEST(Shuffles, BitsTakeEveryArrangementEquallyOften) {
  for (const uint64_t column : {0b11, 0b111}) {
    std::map<uint64_t, int> seen;
    for (uint64_t seed = 0; seed < 10000; ++seed) {
      uint64_t shuffled = 0;
      rearrange_bits({&column, 1}, 5, Rearrangement::shuffle, test_key(seed), {&shuffled, 1});
      ASSERT_EQ(std::popcount(shuffled), std::popcount(column));
      ++seen[shuffled];
    }
    EXPECT_EQ(seen.size(), 10);
    for (const auto& [arrangement, count] : seen) EXPECT_NEAR(count, 1000, 4 * 30);
  }
}

RC_GTEST_PROP(Shuffles, BitsKeepTheirCount, (uint8_t size, uint64_t seed)) {
  const BitMatrix column = random_bits(1, 1 + size, Random(test_key(seed)).uniform(), seed);
  BitMatrix shuffled(1, column.columns());
  rearrange_bits(column.row(0), column.columns(), Rearrangement::shuffle, test_key(seed),
                 shuffled.row(0));
  RC_ASSERT(count_ones(transposed(shuffled).words()) == count_ones(column.words()));
}

TEST(Shuffles, AColumnOfScoresIsShuffledByItsOwnKey) {
  std::vector<float> column = samples_as<float>(normal_samples(100, 1, 1)).values;
  std::vector<float> shuffled(column.size());
  rearrange_scores(column, Rearrangement::shuffle, test_key(1), shuffled);
  Random(test_key(1)).shuffle(std::span(column));
  EXPECT_TRUE(shuffled == column);
}

Matrix<double> naively_rearranged(const Samples& samples, Rearrangement rearrangement,
                                  RandomKey key) {
  Matrix<double> x = samples_as<double>(samples);
  for (size_t j = 0; j < x.columns; ++j) {
    Random random(key.with(j));
    std::vector<double> column(x.rows);
    for (size_t i = 0; i < x.rows; ++i) column[i] = x(i, j);
    if (rearrangement == Rearrangement::circular_shift) {
      std::rotate(column.begin(), column.begin() + random.below(x.rows), column.end());
    } else if (std::holds_alternative<BitMatrix>(samples)) {
      BitMatrix ones(1, x.rows);
      place_ones_at_random(ones.row(0), x.rows, std::ranges::count(column, 1.0), random);
      column = samples_as<double>(ones).values;
    } else {
      random.shuffle(std::span(column));
    }
    for (size_t i = 0; i < x.rows; ++i) x(i, j) = column[i];
  }
  return x;
}

/// Moves each varying column's stretches, as the shuffles of long real columns do for one `draw`.
Matrix<double> with_stretches_moved(const Matrix<double>& x, const Scaling& scaling, RandomKey key,
                                    size_t draw, size_t stretches = 16) {
  Matrix<double> moved = x;
  Random random(key.with("stretches").with(draw));
  const size_t length = x.rows / stretches;
  const size_t first = x.rows % stretches;
  for (const size_t j : scaling.kept) {
    const size_t move = random.below(stretches);
    for (size_t i = 0; i < stretches * length; ++i) {
      moved(first + i, j) = x(first + ((i / length) ^ move) * length + i % length, j);
    }
  }
  return moved;
}

RC_GTEST_PROP(Shuffles, EachTopIsThatOfTheRearrangedSamples,
              (uint64_t seed, bool shifts, bool covariance)) {
  Random random(test_key(seed));
  const size_t rows = 2 + random.below(random.bernoulli(0.5) ? 60 : 450);
  const size_t columns = 1 + random.below(rows < 60 ? 260 : 70);
  const BitMatrix bits = random_bits(rows, columns, std::pow(random.uniform(), 3), seed);
  const SecondMoment moment = covariance ? SecondMoment::covariance : SecondMoment::correlation;
  const auto rearrangement = shifts ? Rearrangement::circular_shift : Rearrangement::shuffle;
  for (const Samples& samples : {Samples(bits), Samples(samples_as<float>(bits)),
                                 Samples(normal_samples(rows, columns, seed))}) {
    const Scaling scaling = scaling_of(samples, moment);
    RC_PRE(!scaling.kept.empty());
    Checkpoint checkpoint;
    const std::vector<double> tops =
        null_top_eigenvalues(samples, scaling, rearrangement, 3, test_key(seed), checkpoint);
    const bool pooled = !shifts && rows >= 256 && !std::holds_alternative<BitMatrix>(samples);
    const RandomKey key = test_key(seed).with(size_t{pooled ? 0U : 2U});
    Matrix<double> null = naively_rearranged(samples, rearrangement, key);
    if (pooled) null = with_stretches_moved(null, scaling, key, 2);
    const double expected = spectrum_of(null, {0, 0}, moment).eigenvalues[0];
    RC_ASSERT(std::abs(tops.at(2) / expected - 1) < 2e-6);
  }
}

TEST(Shuffles, DrawsThatShareAShuffleKeepTheLevelAndResume) {
  constexpr size_t trials = 600;
  size_t crossed = 0;
  for (uint64_t seed = 0; seed < trials; ++seed) {
    Matrix<double> skewed = normal_samples(300, 12, seed);
    for (double& value : skewed.values) value = std::exp(value);
    const Spectrum found = spectrum_of(skewed, {1, 19}, SecondMoment::correlation, seed);
    crossed += found.eigenvalues[0] > found.threshold() ? 1 : 0;
  }
  EXPECT_NEAR(crossed, 0.05 * trials, 3 * std::sqrt(0.05 * 0.95 * trials));

  const Samples samples = normal_samples(3500, 12, 1);
  const Scaling scaling = scaling_of(samples, SecondMoment::correlation);
  const auto tops = [&](Checkpoint& checkpoint) {
    return null_top_eigenvalues(samples, scaling, Rearrangement::shuffle, 19, {}, checkpoint);
  };
  Checkpoint never;
  size_t stops = 0;
  EXPECT_EQ(run_interrupted(3, stops, tops), tops(never));
  EXPECT_GT(stops, 20);

  // So many rows give ten draws from 32 stretches.
  const RandomKey key = RandomKey{}.with(size_t{1});
  const Matrix<double> null = with_stretches_moved(
      naively_rearranged(samples, Rearrangement::shuffle, key), scaling, key, 8, 32);
  EXPECT_NEAR(tops(never).at(18), spectrum_of(null).eigenvalues[0], 2e-6);
}

TEST(Shuffles, WideSamplesShareProductsByTurningGroupsOfColumns) {
  const Samples samples = random_bits(257, 300, 0.1, 1);
  const Scaling scaling = scaling_of(samples, SecondMoment::correlation);
  const auto tops = [&](Checkpoint& checkpoint) {
    return null_top_eigenvalues(samples, scaling, Rearrangement::circular_shift, 13, {},
                                checkpoint);
  };
  Checkpoint never;
  size_t stops = 0;
  EXPECT_EQ(run_interrupted(3, stops, tops), tops(never));

  const RandomKey key = RandomKey{}.with(size_t{1});
  const Matrix<double> shifted = naively_rearranged(samples, Rearrangement::circular_shift, key);
  Matrix<double> null = shifted;
  Random random(key.with("turns").with(size_t{2}));
  for (size_t group = 0; group < 8; ++group) {
    const size_t turn = random.below(257);
    for (size_t j = group * 300 / 8; j < (group + 1) * 300 / 8; ++j) {
      for (size_t i = 0; i < 257; ++i) null(i, j) = shifted((i + turn) % 257, j);
    }
  }
  EXPECT_NEAR(tops(never).at(12), spectrum_of(null).eigenvalues[0], 1e-5);
}

TEST(Shuffles, DrawsThatShareTurnedGroupsKeepTheLevel) {
  constexpr size_t trials = 200;
  size_t crossed = 0;
  for (uint64_t seed = 0; seed < trials; ++seed) {
    const Spectrum found =
        spectrum_of(random_bits(256, 260, 0.03, seed), {1, 19}, SecondMoment::correlation, seed);
    crossed += found.eigenvalues[0] > found.threshold() ? 1 : 0;
  }
  EXPECT_NEAR(crossed, 0.05 * trials, 3 * std::sqrt(0.05 * 0.95 * trials));
}

TEST(Shuffles, ACheckpointWithSumsInDoublePrecisionResumes) {
  const Samples samples = normal_samples(400, 20, 1);
  const Scaling scaling = scaling_of(samples, SecondMoment::correlation);
  const auto tops = [&](Checkpoint checkpoint) {
    return null_top_eigenvalues(samples, scaling, Rearrangement::shuffle, 2, {}, checkpoint);
  };
  size_t done = 192;
  Matrix<double> sums(24, 24, 1);
  Archive saved;
  saved(done, sums);
  EXPECT_EQ(tops(Checkpoint({{"products", saved.bytes()}})), tops(Checkpoint()));
}

}  // namespace
}  // namespace abstrata
