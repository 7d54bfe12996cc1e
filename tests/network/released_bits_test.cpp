// Trained networks are never trained again, so a method's bits must outlast every release. These
// digests are release 0.2.1's, and the same on x86-64 and Arm.

#include <gtest/gtest.h>

#include "network/training.h"
#include "support/inputs.h"
#include "support/instruction_sets.h"

namespace abstrata {
namespace {

std::string digest_of_training(TrainingOptions options) {
  BitMatrix rows = random_bits(300, 70, 0.2, 1);
  for (size_t row = 0; row < rows.rows(); row += 3) rows.row(row)[0] |= 0xffff00;
  options.epochs = 10;
  Checkpoint never;
  const TrainedLayer layer =
      train_layer(initial_rbm(rows, 37, test_key(1)), rows, options, test_key(2), never);
  return Digest{}
      .with(std::as_bytes(std::span(layer.rbm.weights.values)))
      .with(std::as_bytes(layer.response.states.words()))
      .hex();
}

TEST(ReleasedBits, EachMethodTrainsTheSameWeightsAndStatesOnEachInstructionSet) {
  on_each_instruction_set([] {
    EXPECT_EQ(digest_of_training({.method = TrainingMethod::cd}),
              "00e3d1344a4a1b36811430c111bef7a3");
    EXPECT_EQ(digest_of_training({.method = TrainingMethod::pcd, .centred = true}),
              "ba81eb5540859a0a74c476f7f065cf68");
    EXPECT_EQ(digest_of_training(tempered_options(300, 70, 37)),
              "b2070c41703b6057ecce40cede65954e");
  });
}

}  // namespace
}  // namespace abstrata
