#include <fmt/format.h>

#include "h5/calls.h"

namespace abstrata::h5 {
namespace {

/// The same rows as a selection of the file and as a block of memory.
struct RowSpaces {
  Handle file;
  Handle memory;
};

RowSpaces select_row_spaces(const Dataset& dataset, size_t first, size_t count) {
  const std::vector<size_t> extents = dataset.extents();
  if (extents.empty() || first + count > extents[0]) {
    throw Error(fmt::format("{} has no rows {} to {}", dataset.name(), first, first + count));
  }
  std::vector<hsize_t> start(extents.size());
  std::vector<hsize_t> size(extents.begin(), extents.end());
  start[0] = first;
  size[0] = count;
  RowSpaces spaces{Handle(H5Dget_space(dataset.id())),
                   Handle(H5Screate_simple(static_cast<int>(size.size()), size.data(), nullptr))};
  check(H5Sselect_hyperslab(spaces.file.id(), H5S_SELECT_SET, start.data(), nullptr, size.data(),
                            nullptr),
        "select rows of", dataset.name());
  return spaces;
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

void Dataset::read_rows(size_t first, size_t count, const Type& type, void* values) const {
  const auto lock = enter();
  const RowSpaces spaces = select_row_spaces(*this, first, count);
  check(H5Dread(id(), type.id(), spaces.memory.id(), spaces.file.id(), H5P_DEFAULT, values), "read",
        name_);
}

void Dataset::write_rows(size_t first, size_t count, const Type& type, const void* values) const {
  const auto lock = enter();
  const RowSpaces spaces = select_row_spaces(*this, first, count);
  check(H5Dwrite(id(), type.id(), spaces.memory.id(), spaces.file.id(), H5P_DEFAULT, values),
        "write", name_);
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
