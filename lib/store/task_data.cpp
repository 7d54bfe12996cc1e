#include "store/task_data.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>

#include "core/error.h"

namespace abstrata {
namespace {

struct ScalarRow {
  std::array<char, Scalar::quantity_bytes> quantity{};
  std::array<char, Scalar::item_bytes> item{};
  double value = NAN;
  double error = NAN;
  std::array<char, 16> flag{};
};
static_assert(sizeof(ScalarRow) == scalar_bytes);

h5::Type scalar_type() {
  const h5::Type real = h5::Type::of(Element::float64);
  const auto text = [](size_t bytes) { return h5::Type::of(Element::text, bytes); };
  h5::Type type = h5::Type::compound(sizeof(ScalarRow));
  type.add_field("quantity", offsetof(ScalarRow, quantity), text(sizeof(ScalarRow::quantity)));
  type.add_field("item", offsetof(ScalarRow, item), text(sizeof(ScalarRow::item)));
  type.add_field("value", offsetof(ScalarRow, value), real);
  type.add_field("error", offsetof(ScalarRow, error), real);
  type.add_field("flag", offsetof(ScalarRow, flag), text(sizeof(ScalarRow::flag)));
  return type;
}

ScalarRow to_row(const Scalar& scalar) {
  if (scalar.quantity.size() > Scalar::quantity_bytes || scalar.item.size() > Scalar::item_bytes) {
    fail("the name '{}' or its item '{}' is too long to store", scalar.quantity, scalar.item);
  }
  ScalarRow row{.value = scalar.value, .error = scalar.error};
  set_text(row.quantity, scalar.quantity);
  set_text(row.item, scalar.item);
  set_text(row.flag, flag_name(scalar.flag));
  return row;
}

Scalar from_row(const ScalarRow& row) {
  Scalar scalar{text_of(row.quantity), row.value, row.error, Flag::none, text_of(row.item)};
  for (const Flag flag : {Flag::undersampled, Flag::unconverged, Flag::unidentified}) {
    if (text_of(row.flag) == flag_name(flag)) scalar.flag = flag;
  }
  return scalar;
}

/// Text padded to the width of its dataset, which is how it reads back.
Array widened(const Array& text, size_t width) {
  Array wide(ArrayShape{Element::text, {text.shape.extents[0], width}});
  const size_t narrow = text.shape.row_bytes();
  for (size_t row = 0; row < text.shape.extents[0]; ++row) {
    std::copy_n(&text.bytes[row * narrow], narrow, &wide.bytes[row * width]);
  }
  return wide;
}

bool fits(const ArrayShape& shape, const ArrayShape& room) {
  if (shape.element != room.element || shape.extents[0] > room.extents[0]) return false;
  if (shape.element == Element::text) return shape.row_bytes() <= room.row_bytes();
  return std::equal(shape.extents.begin() + 1, shape.extents.end(), room.extents.begin() + 1,
                    room.extents.end());
}

}  // namespace

void TaskData::add(const Capacity& capacity) const {
  const ScalarRow blank;
  file_.add(path(scalars_name), scalar_type(), {capacity.scalars}, &blank);
  for (const auto& [name, shape] : capacity.arrays) file_.add(path(name), shape);
}

bool TaskData::has_room_for(const Capacity& capacity) const {
  const auto is_as_planned = [&](const auto& array) {
    const h5::Dataset dataset = file_.dataset(path(array.first));
    ArrayShape shape{dataset.element(), dataset.extents()};
    if (shape.element == Element::text) shape.extents.push_back(dataset.element_bytes());
    return shape == array.second;
  };
  try {
    return file_.dataset(path(scalars_name)).extents() == std::vector{capacity.scalars} &&
           std::ranges::all_of(capacity.arrays, is_as_planned);
  } catch (const h5::Error&) {
    return false;
  }
}

void TaskData::link_into(const std::string& group) const {
  const auto link = [&](const std::string& name) { file_.link(path(name), group + "/" + name); };
  link(scalars_name);
  std::ranges::for_each(location_.arrays, link);
}

size_t TaskData::part_of(const std::string& array) const {
  const auto found = std::ranges::find(location_.arrays, array);
  if (found == location_.arrays.end()) fail("{} has no array '{}'", location_.group, array);
  return static_cast<size_t>(found - location_.arrays.begin()) + 1;
}

void TaskData::write(const Outputs& outputs, const Capacity& capacity, Record& record) const {
  if (outputs.scalars.size() > capacity.scalars) {
    fail("{} has room for {} scalars, not {}", location_.group, capacity.scalars,
         outputs.scalars.size());
  }
  record.rows = {};
  record.checksums.fill(checksum_of({}));
  write_scalars(outputs.scalars, record);
  for (const auto& [name, array] : outputs.arrays) {
    if (array.bytes.empty()) continue;
    const auto room = capacity.arrays.find(name);
    if (room == capacity.arrays.end() || !fits(array.shape, room->second)) {
      fail("{} has no room for an array of extents {}", path(name), array.shape.extents);
    }
    if (array.shape.element == Element::text) {
      write_array(name, widened(array, room->second.row_bytes()), record);
    } else {
      write_array(name, array, record);
    }
  }
}

void TaskData::write_scalars(const std::vector<Scalar>& scalars, Record& record) const {
  if (scalars.empty()) return;
  std::vector<ScalarRow> rows(scalars.size());
  std::ranges::transform(scalars, rows.begin(), to_row);
  file_.dataset(path(scalars_name)).write_rows(0, rows.size(), scalar_type(), rows.data());
  record.rows[0] = rows.size();
  record.checksums[0] = checksum_of(std::as_bytes(std::span(rows)));
}

void TaskData::write_array(const std::string& name, const Array& array, Record& record) const {
  const size_t rows = array.shape.extents[0];
  file_.dataset(path(name)).write_rows(0, rows, h5::type_of(array.shape), array.bytes.data());
  record.rows.at(part_of(name)) = rows;
  record.checksums.at(part_of(name)) = checksum_of(array.bytes);
}

std::optional<std::vector<Scalar>> TaskData::scalars(const Record& record) const {
  std::vector<ScalarRow> rows(record.rows[0]);
  if (!rows.empty()) {
    file_.dataset(path(scalars_name)).read_rows(0, rows.size(), scalar_type(), rows.data());
  }
  if (checksum_of(std::as_bytes(std::span(rows))) != record.checksums[0]) return std::nullopt;
  std::vector<Scalar> scalars(rows.size());
  std::ranges::transform(rows, scalars.begin(), from_row);
  return scalars;
}

std::optional<Array> TaskData::array(const std::string& name, const Record& record) const {
  const size_t part = part_of(name);
  const h5::Dataset dataset = file_.dataset(path(name));
  Array array = dataset.read(dataset.element(), record.rows.at(part));
  if (checksum_of(array.bytes) != record.checksums.at(part)) return std::nullopt;
  return array;
}

std::optional<Outputs> TaskData::outputs(const Record& record) const {
  std::optional<std::vector<Scalar>> values = scalars(record);
  if (!values) return std::nullopt;
  Outputs outputs{std::move(*values)};
  for (const std::string& name : location_.arrays) {
    std::optional<Array> content = array(name, record);
    if (!content) return std::nullopt;
    outputs.arrays[name] = std::move(*content);
  }
  return outputs;
}

}  // namespace abstrata
