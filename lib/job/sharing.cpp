#include "job/sharing.h"

#include <array>

#include "core/archive.h"
#include "system/memory.h"

namespace abstrata {
namespace {

std::span<std::byte> bytes_of(BitMatrix& bits) { return std::as_writable_bytes(bits.words()); }

template <class T>
std::span<std::byte> bytes_of(Matrix<T>& matrix) {
  return std::as_writable_bytes(std::span(matrix.values));
}

/// Enough to make room for a matrix, whose values then come without a copy.
struct MatrixOutline {
  size_t input = 0;
  size_t type = 0;
  std::array<size_t, 2> extents{};
  size_t bytes = 0;

  Samples room() const {
    if (type == 0) return BitMatrix(extents[0], extents[1]);
    if (type == 1) return Matrix<float>(extents[0], extents[1]);
    return Matrix<double>(extents[0], extents[1]);
  }
};

std::array<size_t, 2> extents_of(const BitMatrix& bits) { return {bits.rows(), bits.columns()}; }
std::array<size_t, 2> extents_of(const auto& matrix) { return {matrix.rows, matrix.columns}; }

struct InputsOutline {
  void serialise(Archive& archive) { archive(names, facts, matrices); }

  std::vector<std::string> names;
  std::vector<std::vector<std::byte>> facts;
  std::vector<MatrixOutline> matrices;
};

std::string outline_of(std::vector<SharedInput>& inputs) {
  InputsOutline outline;
  for (SharedInput& input : inputs) {
    for (Samples& samples : input.matrices) {
      const auto add = [&](auto& held) {
        outline.matrices.push_back(
            {outline.names.size(), samples.index(), extents_of(held), bytes_of(held).size()});
      };
      std::visit(add, samples);
    }
    outline.names.push_back(input.name);
    outline.facts.push_back(input.facts);
  }
  Archive archive;
  archive(outline);
  return {reinterpret_cast<const char*>(archive.bytes().data()), archive.bytes().size()};
}

}  // namespace

void share_inputs(const Ranks& ranks, std::vector<SharedInput>& inputs) {
  if (ranks.size() == 1) return;
  const std::string text = ranks.broadcast(ranks.is_root() ? outline_of(inputs) : "");
  ranks.together([&] {
    const std::span sent = std::as_bytes(std::span(text));
    InputsOutline outline;
    Archive archive(std::vector(sent.begin(), sent.end()));
    archive(outline);
    double bytes = 0;
    for (const MatrixOutline& matrix : outline.matrices) bytes += static_cast<double>(matrix.bytes);
    require_memory(bytes, "holding the data sets", "Use fewer rows, or ask for more memory.",
                   ranks.count_on_host());
    if (ranks.is_root()) return;
    for (size_t i = 0; i < outline.names.size(); ++i) {
      inputs.push_back({outline.names[i], std::move(outline.facts[i])});
    }
    for (const MatrixOutline& matrix : outline.matrices) {
      inputs[matrix.input].matrices.push_back(matrix.room());
    }
  });
  for (SharedInput& input : inputs) {
    for (Samples& samples : input.matrices) {
      std::visit([&](auto& held) { ranks.broadcast_bytes(bytes_of(held)); }, samples);
    }
  }
}

}  // namespace abstrata
