#include <gtest/gtest.h>

#include <numeric>

#include "network/dense_rbm.h"
#include "network/propagation.h"
#include "network/sampling/chains.h"
#include "network/sampling/generation.h"
#include "support/interruptions.h"

namespace abstrata {
namespace {

TEST(Chains, ReachTheFrequenciesOfExactEnumeration) {
  const Rbm rbm = dense::random_rbm(5, 4, 1.0, 1);
  const RoundedRbm model(rbm);
  std::vector<RandomLanes> streams = chain_streams(100'000, test_key(1));
  Chains chains(model, streams);
  const dense::JointStates exact(rbm);
  chains.gibbs(1);
  dense::expect_drawn_from(chains.visible, exact.after_steps(dense::state_of(1, 32), 1));
  chains.gibbs(60);
  dense::expect_drawn_from(chains.visible, exact.visible_law());
}

TEST(Chains, KeepTheFieldsOfTheFloatModelThroughManySteps) {
  const Rbm rbm = dense::random_rbm(301, 270, 0.3, 2);
  const RoundedRbm model(rbm);
  std::vector<RandomLanes> streams = chain_streams(3, test_key(2));
  Chains chains(model, streams);
  chains.gibbs(200);
  const Panels<int16_t>& fields = chains.hidden_fields();
  const double step = model.scale().step();
  const dense::Values expected = dense::hidden_probabilities(rbm, dense::row_of(chains.visible, 2));
  for (size_t j = 0; j < 270; ++j) {
    // Each rounded weight is off by step / sqrt(12).
    EXPECT_NEAR(fields(2, j) * step, std::log(expected[j] / (1 - expected[j])),
                4.5 * step * std::sqrt(302 / 12.0));
  }
}

TEST(RoundedRbm, NoStateOverflowsAField) {
  for (const float weight : {0.37F, -3.1F}) {
    const Rbm rbm{Matrix<float>(500, 3, weight), std::vector<float>(500), {weight, 0, -weight}};
    const RoundedRbm model(rbm);
    std::vector<RandomLanes> streams = chain_streams(1, test_key(3));
    Chains chains(model, streams);
    chains.visible = random_bits(1, 500, 1, 1);
    const double step = model.scale().step();
    EXPECT_NEAR(chains.hidden_fields()(0, 0) * step, 501 * weight, 251 * step);
  }
}

TEST(PassUp, DrawsFromTheConditionalLawAndGivesItsEntropy) {
  const Rbm rbm = dense::random_rbm(70, 4, 0.3, 4);
  const BitMatrix one_row = random_bits(1, 70, 0.3, 4);
  const BitMatrix rows = select_rows(one_row, std::vector<size_t>(30'001, 0));
  Checkpoint never;
  const LayerResponse response = pass_up(RoundedRbm(rbm), rows, test_key(4), never);

  const dense::Values p = dense::hidden_probabilities(rbm, dense::row_of(one_row, 0));
  dense::Values law(16, 1);
  double entropy = 0;
  for (size_t state = 0; state < 16; ++state) {
    for (size_t j = 0; j < 4; ++j) law[state] *= (state >> j) % 2 != 0 ? p[j] : 1 - p[j];
    entropy -= law[state] * std::log2(law[state]);
  }
  dense::expect_drawn_from(response.states, law);
  EXPECT_NEAR(response.noise, entropy, 2e-3);
  EXPECT_THAT(response.activity, testing::Pointwise(testing::DoubleNear(1e-3), p));
}

TEST(Generation, FollowsTheLawOfTheDeepBeliefNetwork) {
  const std::vector stack{dense::random_rbm(5, 3, 1.5, 5), dense::random_rbm(3, 2, 1.0, 6)};
  const dense::JointStates bottom(stack[0]);
  const dense::Values middle = dense::JointStates(stack[1]).visible_law();
  dense::Values law(32);
  for (size_t v = 0; v < 32; ++v) {
    for (size_t h = 0; h < 8; ++h) law[v] += middle[h] * bottom.weights(v, h) / bottom.hidden[h];
  }
  Checkpoint never;
  for (const ChainStart start : {ChainStart::model, ChainStart::noise, ChainStart::data}) {
    const Generated rows =
        generate(stack, random_bits(9, 3, 0.5, 5), {50'000, 30, start}, test_key(5), never);
    dense::expect_drawn_from(rows.bits, law);
    const double shade = std::accumulate(rows.shades.values.begin(), rows.shades.values.end(), 0.0);
    EXPECT_NEAR(shade / 255, count_ones(rows.bits.words()), 4 * std::sqrt(250'000 / 4));
  }
}

TEST(Equilibrium, IsExactWhicheverSideIsEnumerated) {
  for (const Rbm& rbm : {dense::random_rbm(10, 10, 0.7, 1), dense::random_rbm(6, 2, 2, 2)}) {
    Checkpoint never;
    const Equilibrium drawn = draw_equilibrium(rbm, {}, 400'000, 0, test_key(1), never);
    EXPECT_TRUE(drawn.exact);
    dense::expect_drawn_from(drawn.visible, dense::JointStates(rbm).visible_law());
  }
}

TEST(Equilibrium, WeighsModesThatNoChainCrossesAndKnowsWhenItHasMissedOne) {
  Checkpoint never;
  BitMatrix data(2, 60);
  data.row(0)[0] = (uint64_t{1} << 60) - 1;
  const dense::TwoModes planted(60, 0.2, 24, 12);
  const Equilibrium drawn = draw_equilibrium(planted.rbm, data, 4000, 1000, test_key(1), never);
  EXPECT_NEAR(dense::TwoModes::share_on(drawn.visible), 0.2, 0.03);
  EXPECT_TRUE(drawn.mixed() && !drawn.exact);
  EXPECT_FALSE(draw_equilibrium(planted.rbm, data, 256, 2, test_key(1), never).mixed());
}

TEST(Generation, GivesTheSameBitsWhenInterrupted) {
  const std::vector stack{dense::random_rbm(40, 33, 0.5, 7)};
  for (const auto& [start, steps] : {std::pair(ChainStart::model, 8), {ChainStart::data, 350}}) {
    const GenerationOptions options{70, static_cast<size_t>(steps), start};
    const auto compute = [&](Checkpoint& checkpoint) {
      return generate(stack, random_bits(9, 40, 0.5, 7), options, test_key(7), checkpoint);
    };
    Checkpoint never;
    size_t stops = 0;
    EXPECT_TRUE(run_interrupted(1, stops, compute) == compute(never));
    EXPECT_GE(stops, 4);
  }
}

}  // namespace
}  // namespace abstrata
