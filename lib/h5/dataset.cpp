#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "h5/calls.h"

namespace abstrata::h5 {
namespace {

/// Calls `transfer(memory_space, file_space, offset_in_memory)` for each piece of some rows.
void for_each_piece(const Dataset& dataset, size_t first, size_t count, const Type& type,
                    size_t piece_bytes, const std::function<void(hid_t, hid_t, size_t)>& transfer) {
  std::vector<size_t> extents = dataset.extents();
  if (extents.empty() || first + count > extents[0]) {
    throw Error(fmt::format("{} has no rows {} to {}", dataset.name(), first, first + count));
  }
  extents[0] = count;
  if (std::ranges::count(extents, 0U) > 0) return;

  // Pieces are cut along the first axis of which one step fits into a piece.
  size_t axis = extents.size() - 1;
  size_t step_bytes = H5Tget_size(type.id());
  while (axis > 0 && step_bytes * extents[axis] <= piece_bytes) step_bytes *= extents[axis--];
  size_t steps = 1;
  for (size_t outer = 0; outer <= axis; ++outer) steps *= extents[outer];

  const Handle file(H5Dget_space(dataset.id()));
  std::vector<hsize_t> start(extents.size());
  std::vector<hsize_t> size(extents.begin(), extents.end());
  std::fill_n(size.begin(), axis, 1);
  for (size_t step = 0; step < steps; step += size[axis]) {
    for (size_t outer = axis + 1, rest = step; outer-- > 0; rest /= extents[outer]) {
      start[outer] = rest % extents[outer];
    }
    size[axis] = std::clamp<size_t>(piece_bytes / step_bytes, 1, extents[axis] - start[axis]);
    start[0] += first;
    check(
        H5Sselect_hyperslab(file.id(), H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr),
        "select rows of", dataset.name());
    const Handle memory(H5Screate_simple(static_cast<int>(size.size()), size.data(), nullptr));
    transfer(memory.id(), file.id(), step * step_bytes);
  }
}

}  // namespace

Dataset::Kind Dataset::kind() const {
  const auto lock = enter();
  const Handle type(H5Dget_type(id()));
  switch (H5Tget_class(type.id())) {
    case H5T_INTEGER:
      return Kind::integer;
    case H5T_FLOAT:
      return Kind::real;
    case H5T_STRING:
      return Kind::text;
    case H5T_ENUM:
      return H5Tget_nmembers(type.id()) == 2 ? Kind::boolean : Kind::other;
    default:
      return Kind::other;
  }
}

size_t Dataset::element_bytes() const {
  const auto lock = enter();
  return H5Tget_size(Handle(H5Dget_type(id())).id());
}

Element Dataset::element() const {
  switch (kind()) {
    case Kind::text:
      return Element::text;
    case Kind::real:
      return element_bytes() <= 4 ? Element::float32 : Element::float64;
    default:
      break;
  }
  const auto lock = enter();
  const bool is_byte =
      element_bytes() == 1 &&
      (kind() == Kind::boolean || H5Tget_sign(Handle(H5Dget_type(id())).id()) == H5T_SGN_NONE);
  return is_byte ? Element::uint8 : Element::int64;
}

std::vector<size_t> Dataset::extents() const {
  const auto lock = enter();
  const Handle space(check(H5Dget_space(id()), "measure", name_));
  std::vector<hsize_t> extents(static_cast<size_t>(H5Sget_simple_extent_ndims(space.id())));
  H5Sget_simple_extent_dims(space.id(), extents.data(), nullptr);
  return {extents.begin(), extents.end()};
}

std::optional<std::string> Dataset::text_attribute(const std::string& name) const {
  const auto lock = enter();
  if (H5Aexists(id(), name.c_str()) <= 0) return std::nullopt;
  const Handle attribute(check(H5Aopen(id(), name.c_str(), H5P_DEFAULT), "open", name));
  const Handle type(H5Aget_type(attribute.id()));
  if (H5Tget_class(type.id()) != H5T_STRING || H5Tis_variable_str(type.id()) != 0) {
    return std::nullopt;
  }
  std::vector<char> text(H5Aget_storage_size(attribute.id()) + 1);
  check(H5Aread(attribute.id(), type.id(), text.data()), "read", name);
  return text.data();
}

void Dataset::read_rows(size_t first, size_t count, const Type& type, void* values,
                        size_t piece_bytes) const {
  const auto lock = enter();
  for_each_piece(*this, first, count, type, piece_bytes, [&](hid_t memory, hid_t file, size_t at) {
    void* const piece = static_cast<std::byte*>(values) + at;
    check(H5Dread(id(), type.id(), memory, file, H5P_DEFAULT, piece), "read", name_);
  });
}

void Dataset::write_rows(size_t first, size_t count, const Type& type, const void* values,
                         size_t piece_bytes) const {
  const auto lock = enter();
  for_each_piece(*this, first, count, type, piece_bytes, [&](hid_t memory, hid_t file, size_t at) {
    const void* const piece = static_cast<const std::byte*>(values) + at;
    check(H5Dwrite(id(), type.id(), memory, file, H5P_DEFAULT, piece), "write", name_);
  });
}

Array Dataset::read(Element element, std::optional<size_t> rows) const {
  ArrayShape shape{element, extents()};
  if (shape.extents.empty()) throw Error(fmt::format("{} is one value, not an array", name_));
  if (element == Element::text) shape.extents.push_back(element_bytes());
  shape.extents[0] = rows.value_or(shape.extents[0]);
  Array array(shape);
  if (!array.bytes.empty()) read_rows(0, shape.extents[0], type_of(shape), array.bytes.data());
  return array;
}

}  // namespace abstrata::h5
