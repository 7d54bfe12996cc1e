#include "network/propagation.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "network/sampling/chains.h"
#include "system/threads.h"

namespace abstrata {
namespace {

constexpr size_t rows_in_piece = 256;
constexpr size_t pieces_in_round = 16;

/// A unit's probability and its entropy in bits, or sums of them.
struct UnitResponse {
  float probability = 0;
  float entropy = 0;
};

/// The response to each 16-bit field, by its value + 32768.
std::vector<UnitResponse> response_table(FieldScale scale) {
  std::vector<UnitResponse> table(65536);
  std::fill(table.begin() + 32768, table.end(), UnitResponse{1, 0});
  for (size_t count = 0; count < 32768 && count * scale.step() < 20; ++count) {
    const double size = count * scale.step();
    const double odds = std::exp(-size);
    const double tail = odds / (1 + odds);
    const auto entropy = static_cast<float>((std::log1p(odds) + size * tail) / std::numbers::ln2);
    table[32768 - count] = {static_cast<float>(tail), entropy};
    table[32768 + count] = {static_cast<float>(1 - tail), entropy};
  }
  return table;
}

std::vector<UnitResponse> summed_responses(const Panels<int16_t>& fields,
                                           const std::vector<UnitResponse>& table) {
  std::vector<UnitResponse> sums(whole_panels(fields.columns()));
  for (size_t panel = 0; panel < fields.panels(); ++panel) {
    UnitResponse* const sum = &sums[panel * panel_width];
    const size_t width = std::min(panel_width, fields.columns() - panel * panel_width);
    for (size_t row = 0; row < fields.rows(); ++row) {
      const int16_t* const line = fields.line(panel, row);
      for (size_t i = 0; i < width; ++i) {
        const UnitResponse response = table[line[i] + 32768];
        sum[i] = {sum[i].probability + response.probability, sum[i].entropy + response.entropy};
      }
    }
  }
  return sums;
}

}  // namespace

LayerResponse pass_up(const RoundedRbm& model, const BitMatrix& rows, RandomKey key,
                      Checkpoint& checkpoint) {
  const std::vector<UnitResponse> table = response_table(model.scale());
  LayerResponse result{BitMatrix(rows.rows(), model.units()), std::vector<double>(model.units())};
  size_t done = 0;
  const auto tracked =
      checkpoint.track("pass up", done, result.states, result.activity, result.noise);
  while (done < rows.rows()) {
    const size_t left = (rows.rows() - done - 1) / rows_in_piece + 1;
    std::vector<std::vector<UnitResponse>> sums(std::min(left, pieces_in_round));
    parallel_for(sums.size(), [&](size_t piece) {
      const size_t first = done + piece * rows_in_piece;
      auto streams = chain_streams(std::min(rows_in_piece, rows.rows() - first), key.with(first));
      Chains chains(model, streams);
      copy_rows(rows, first, chains.count(), chains.visible, 0);
      const Panels<int16_t>& fields = chains.hidden_fields();
      chains.draw_hidden(fields);
      copy_rows(chains.hidden, 0, chains.count(), result.states, first);
      sums[piece] = summed_responses(fields, table);
    });
    for (const std::vector<UnitResponse>& sum : sums) {
      for (size_t unit = 0; unit < model.units(); ++unit) {
        result.activity[unit] += static_cast<double>(sum[unit].probability) / rows.rows();
        result.noise += static_cast<double>(sum[unit].entropy) / rows.rows();
      }
    }
    done += sums.size() * rows_in_piece;
    checkpoint.reach();
  }
  return result;
}

Matrix<float> unit_probabilities(const RoundedRbm& model, const BitMatrix& rows) {
  Matrix<float> values(rows.rows(), model.units());
  const auto step = static_cast<float>(model.scale().step());
  parallel_for((rows.rows() + rows_in_piece - 1) / rows_in_piece, [&](size_t piece) {
    const size_t first = piece * rows_in_piece;
    BitMatrix part(std::min(rows_in_piece, rows.rows() - first), rows.columns());
    copy_rows(rows, first, part.rows(), part, 0);
    RowSums sums(model.up(), part);
    const Panels<int16_t>& fields = sums.update(model.up(), part);
    for (size_t row = 0; row < part.rows(); ++row) {
      for (size_t j = 0; j < model.units(); ++j) {
        values(first + row, j) = 1 / (1 + std::exp(-step * fields(row, j)));
      }
    }
  });
  return values;
}

}  // namespace abstrata
