#include "h5/copying.h"

#include <algorithm>

#include "h5/calls.h"

namespace abstrata::h5 {
namespace {

H5L_info_t link_info(const File& file, const std::string& path) {
  H5L_info_t link{};
  check(H5Lget_info(file.id(), path.c_str(), &link, H5P_DEFAULT), "follow", path);
  return link;
}

Handle open_any_object(const File& file, const std::string& path) {
  return Handle(check(H5Oopen(file.id(), path.c_str(), H5P_DEFAULT), "open", path));
}

std::vector<std::string> attribute_names(const Handle& object) {
  std::vector<std::string> names;
  const H5A_operator2_t collect = [](hid_t, const char* name, const H5A_info_t*, void* found) {
    static_cast<std::vector<std::string>*>(found)->emplace_back(name);
    return herr_t{0};
  };
  check(H5Aiterate2(object.id(), H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, collect, &names), "list",
        "attributes");
  return names;
}

Handle open_attribute(const Handle& object, const std::string& name) {
  return Handle(check(H5Aopen(object.id(), name.c_str(), H5P_DEFAULT), "open", name));
}

bool has_reference(const Handle& type) { return H5Tdetect_class(type.id(), H5T_REFERENCE) > 0; }

/// Returns false, and copies nothing, if it holds references.
bool copy_attribute(const Handle& from, const Handle& to, const std::string& name) {
  const Handle source = open_attribute(from, name);
  const Handle type(H5Tcopy(Handle(H5Aget_type(source.id())).id()));
  if (has_reference(type)) return false;
  const Handle space(H5Aget_space(source.id()));
  const Handle creation(H5Aget_create_plist(source.id()));
  const Handle copy(
      check(H5Acreate2(to.id(), name.c_str(), type.id(), space.id(), creation.id(), H5P_DEFAULT),
            "create", name));
  std::vector<std::byte> values(H5Sget_simple_extent_npoints(space.id()) * H5Tget_size(type.id()));
  if (values.empty()) return true;
  check(H5Aread(source.id(), type.id(), values.data()), "read", name);
  const herr_t written = H5Awrite(copy.id(), type.id(), values.data());
  H5Dvlen_reclaim(type.id(), space.id(), H5P_DEFAULT, values.data());
  check(written, "write", name);
  return true;
}

}  // namespace

std::vector<std::string> link_paths(const File& file) {
  const auto lock = enter();
  std::vector<std::string> paths;
  const H5L_iterate_t collect = [](hid_t, const char* name, const H5L_info_t*, void* found) {
    static_cast<std::vector<std::string>*>(found)->push_back(std::string("/") + name);
    return herr_t{0};
  };
  check(H5Lvisit(file.id(), H5_INDEX_NAME, H5_ITER_NATIVE, collect, &paths), "list", "a file");
  return paths;
}

bool is_group(const File& file, const std::string& path) {
  const auto lock = enter();
  return link_info(file, path).type == H5L_TYPE_HARD &&
         H5Iget_type(open_any_object(file, path).id()) == H5I_GROUP;
}

bool holds_references(const File& file, const std::string& path) {
  const auto lock = enter();
  if (link_info(file, path).type != H5L_TYPE_HARD) return false;
  const Handle object = open_any_object(file, path);
  if (H5Iget_type(object.id()) == H5I_DATASET && has_reference(Handle(H5Dget_type(object.id())))) {
    return true;
  }
  return std::ranges::any_of(attribute_names(object), [&](const std::string& name) {
    return has_reference(Handle(H5Aget_type(open_attribute(object, name).id())));
  });
}

void copy_link(const File& from, const File& to, const std::string& path) {
  const auto lock = enter();
  const char* const name = path.c_str();
  const Handle links = making_groups();
  const H5L_info_t link = link_info(from, path);
  if (link.type == H5L_TYPE_HARD) {
    check(H5Ocopy(from.id(), name, to.id(), name, H5P_DEFAULT, links.id()), "copy", path);
    return;
  }
  std::vector<char> target(link.u.val_size);
  check(H5Lget_val(from.id(), name, target.data(), target.size(), H5P_DEFAULT), "follow", path);
  check(link.type == H5L_TYPE_SOFT
            ? H5Lcreate_soft(target.data(), to.id(), name, links.id(), H5P_DEFAULT)
            : H5Lcreate_ud(to.id(), name, link.type, target.data(), target.size(), links.id(),
                           H5P_DEFAULT),
        "link", path);
}

void copy_attributes(const File& from, const File& to, const std::string& path) {
  const auto lock = enter();
  const Handle source = open_any_object(from, path);
  const std::vector<std::string> names = attribute_names(source);
  if (names.empty()) return;
  if (path != "/" && !to.has(path)) {
    const Handle group(
        H5Gcreate2(to.id(), path.c_str(), making_groups().id(), H5P_DEFAULT, H5P_DEFAULT));
  }
  const Handle target = open_any_object(to, path);
  bool whole = true;
  for (const std::string& name : names) {
    // An object of several names may have got it already.
    if (H5Aexists(target.id(), name.c_str()) <= 0) whole &= copy_attribute(source, target, name);
  }
  if (!whole) throw Error("an attribute of " + path + " refers to another object");
}

}  // namespace abstrata::h5
