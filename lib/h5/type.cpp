#include "h5/calls.h"

namespace abstrata::h5 {

Type Type::of(Element element, size_t text_bytes) {
  const auto lock = enter();
  switch (element) {
    case Element::uint8:
      return Type(H5Tcopy(H5T_NATIVE_UINT8));
    case Element::int64:
      return Type(H5Tcopy(H5T_NATIVE_INT64));
    case Element::float32:
      return Type(H5Tcopy(H5T_NATIVE_FLOAT));
    case Element::float64:
      return Type(H5Tcopy(H5T_NATIVE_DOUBLE));
    case Element::text:
      break;
  }
  Type text(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(text.id(), text_bytes), "make", "a text type");
  H5Tset_strpad(text.id(), H5T_STR_NULLPAD);
  H5Tset_cset(text.id(), H5T_CSET_UTF8);
  return text;
}

Type Type::unsigned64() {
  const auto lock = enter();
  return Type(H5Tcopy(H5T_NATIVE_UINT64));
}

Type Type::list(const Type& item, size_t count) {
  const auto lock = enter();
  const hsize_t extent = count;
  return Type(check(H5Tarray_create2(item.id(), 1, &extent), "make", "a list type"));
}

Type Type::compound(size_t bytes) {
  const auto lock = enter();
  return Type(check(H5Tcreate(H5T_COMPOUND, bytes), "make", "a compound type"));
}

void Type::add_field(const std::string& name, size_t offset, const Type& type) {
  const auto lock = enter();
  check(H5Tinsert(id(), name.c_str(), offset, type.id()), "add the field", name);
}

Type type_of(const ArrayShape& shape) { return Type::of(shape.element, shape.extents.back()); }

}  // namespace abstrata::h5
