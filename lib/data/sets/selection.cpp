#include "data/sets/selection.h"

#include <algorithm>
#include <numeric>

namespace abstrata {

std::vector<size_t> rows_with_labels(const LabelledRows& rows, std::span<const int64_t> wanted) {
  std::vector<size_t> chosen;
  chosen.reserve(rows.array.rows());
  for (size_t row = 0; row < rows.array.rows(); ++row) {
    if (wanted.empty() || std::ranges::count(wanted, rows.labels.at(row)) > 0)
      chosen.push_back(row);
  }
  return chosen;
}

std::vector<size_t> draw_rows(std::span<const size_t> rows, size_t count, RandomKey key) {
  std::vector<size_t> drawn;
  drawn.reserve(count);
  while (count - drawn.size() >= rows.size()) drawn.insert(drawn.end(), rows.begin(), rows.end());
  for (const size_t index : Random(key).subset(rows.size(), count - drawn.size())) {
    drawn.push_back(rows[index]);
  }
  return drawn;
}

Samples encode_rows(const LabelledRows& rows, std::span<const size_t> chosen, const Coding& coding,
                    const std::optional<Augmentation>& augmentation) {
  if (rows.coded) return select_rows(rows.coded->bits, chosen);
  if (!augmentation) return encode(rows.array, chosen, coding, rows.checksum);
  const RandomKey key = rows.checksum.with("augment");
  const auto read_row = [&](size_t row, std::span<double> pixels) {
    rows.array.copy_row(chosen[row], pixels);
    Random random(key.with(row));
    move_image(pixels, rows.image_width, random_motion(*augmentation, random), coding.least);
  };
  return encode(chosen.size(), rows.array.columns(), read_row, coding, rows.checksum);
}

std::vector<std::vector<size_t>> disjoint_blocks(size_t rows, size_t blocks, bool recording) {
  std::vector<size_t> order(rows);
  std::iota(order.begin(), order.end(), 0);
  // Files are often sorted by class, and stretches of them would not be alike.
  if (!recording) Random(RandomKey{}.with("blocks").with(rows)).shuffle(std::span(order));
  std::vector<uint32_t> block_of(rows);
  std::vector<std::vector<size_t>> parts(blocks);
  for (size_t block = 0; block < blocks; ++block) {
    const size_t end = (block + 1) * rows / blocks;
    for (size_t i = block * rows / blocks; i < end; ++i) block_of[order[i]] = block;
    parts[block].reserve(rows / blocks + 1);
  }
  for (size_t row = 0; row < rows; ++row) parts[block_of[row]].push_back(row);
  return parts;
}

}  // namespace abstrata
