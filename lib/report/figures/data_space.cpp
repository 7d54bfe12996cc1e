#include "report/figures/data_space.h"

#include <fmt/format.h>

#include <algorithm>

#include "text/escaping.h"

namespace abstrata {

Panel data_space_panel(const Pool& pool, const Place& place, Picture style,
                       const std::string& row_label, size_t count, size_t columns,
                       const std::function<float(size_t vector, size_t column)>& value) {
  constexpr size_t sheet_columns = 8;
  constexpr size_t most_pictured_columns = 2000;  // More would not show in a row of a picture.
  const InputFacts facts = input_facts(pool, {place.data});
  Matrix<float> vectors(std::min(count, sheet_images),
                        facts.image_width > 0 ? columns : std::min(columns, most_pictured_columns));
  for (size_t row = 0; row < vectors.rows; ++row) {
    for (size_t column = 0; column < vectors.columns; ++column)
      vectors(row, column) = value(row, column);
  }
  Panel panel{fmt::format("{}, seed {}, layer {}",
                          displayable(series_name(place.data, place.variant), 26), place.seed,
                          place.layer)};
  if (facts.image_width == 0) {
    panel.x = {"Column", Axis::Kind::whole, {}, facts.column_names};
    panel.y = {row_label, Axis::Kind::whole};
  }
  style.values = std::move(vectors);
  panel.picture =
      facts.image_width > 0 ? image_sheet(style, facts.image_width, sheet_columns) : style;
  return panel;
}

}  // namespace abstrata
