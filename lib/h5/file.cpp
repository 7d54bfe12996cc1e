#include <algorithm>
#include <cmath>

#include "h5/calls.h"

namespace abstrata::h5 {
namespace {

Handle reading_access() {
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access.id(), false, true);
  // Aligned addresses crowd into few buckets of HDF5's cache, so a larger cache is slower.
  H5AC_cache_config_t cache{.version = H5AC__CURR_CACHE_CONFIG_VERSION};
  H5Pget_mdc_config(access.id(), &cache);
  cache.min_size = cache.initial_size = cache.max_size = size_t{1} << 19;
  check(H5Pset_mdc_config(access.id(), &cache), "size", "its cache");
  return access;
}

Handle writing_access(size_t alignment = 1) {
  Handle access = reading_access();
  H5Pset_alignment(access.id(), 1, alignment);
  // Later formats mark a file as open for writing, and refuse it after a crash.
  H5Pset_libver_bounds(access.id(), H5F_LIBVER_V18, H5F_LIBVER_V18);
  return access;
}

}  // namespace

File File::open(const std::filesystem::path& path) {
  const auto lock = enter();
  const Handle access = reading_access();
  return File(check(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access.id()), "open", path.native()));
}

File File::create(const std::filesystem::path& path, size_t alignment) {
  const auto lock = enter();
  const Handle access = writing_access(alignment);
  return File(check(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access.id()), "create",
                    path.native()));
}

File File::extend(const std::filesystem::path& path, size_t alignment) {
  const auto lock = enter();
  const Handle access = writing_access(alignment);
  return File(check(H5Fopen(path.c_str(), H5F_ACC_RDWR, access.id()), "open", path.native()));
}

File File::open_on_all_ranks(const std::filesystem::path& path) {
  const auto lock = enter();
  const Handle access = writing_access();
  check(H5Pset_fapl_mpio(access.id(), MPI_COMM_WORLD, MPI_INFO_NULL), "use", "MPI-IO");
  return File(check(H5Fopen(path.c_str(), H5F_ACC_RDWR, access.id()), "open", path.native()));
}

void File::close() {
  const auto lock = enter();
  check(H5Fclose(release()), "close", "a file");
}

bool File::has(const std::string& name) const {
  const auto lock = enter();
  return H5Lexists(id(), name.c_str(), H5P_DEFAULT) > 0;
}

std::vector<std::string> File::dataset_names() const {
  const auto lock = enter();
  std::vector<std::string> names;
  const H5L_iterate_t collect = [](hid_t root, const char* name, const H5L_info_t* link,
                                   void* found) {
    if (link->type == H5L_TYPE_HARD &&
        H5Iget_type(Handle(H5Oopen(root, name, H5P_DEFAULT)).id()) == H5I_DATASET) {
      static_cast<std::vector<std::string>*>(found)->push_back(std::string("/") + name);
    }
    return herr_t{0};
  };
  check(H5Lvisit(id(), H5_INDEX_NAME, H5_ITER_INC, collect, &names), "list", "the datasets");
  return names;
}

Dataset File::dataset(const std::string& name) const {
  const auto lock = enter();
  return {check(H5Dopen2(id(), name.c_str(), H5P_DEFAULT), "open", name), name};
}

Dataset File::add(const std::string& name, const Type& type, const std::vector<size_t>& extents,
                  const void* fill) const {
  const auto lock = enter();
  const std::vector<hsize_t> size(extents.begin(), extents.end());
  const Handle space(H5Screate_simple(static_cast<int>(size.size()), size.data(), nullptr));
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_alloc_time(creation.id(), H5D_ALLOC_TIME_EARLY);
  H5Pset_fill_time(creation.id(), fill != nullptr ? H5D_FILL_TIME_ALLOC : H5D_FILL_TIME_NEVER);
  if (fill != nullptr) H5Pset_fill_value(creation.id(), type.id(), fill);
  return {check(H5Dcreate2(id(), name.c_str(), type.id(), space.id(), making_groups().id(),
                           creation.id(), H5P_DEFAULT),
                "create", name),
          name};
}

Dataset File::add(const std::string& name, const ArrayShape& shape) const {
  static constexpr float no_float = NAN;
  static constexpr double no_double = NAN;
  std::vector<size_t> extents = shape.extents;
  if (shape.element == Element::text) extents.pop_back();
  const void* fill = nullptr;
  if (shape.element == Element::float32) fill = &no_float;
  if (shape.element == Element::float64) fill = &no_double;
  return add(name, type_of(shape), extents, fill);
}

void File::write(const std::string& name, const Array& array) const {
  const Dataset dataset = add(name, array.shape);
  if (array.bytes.empty()) return;
  dataset.write_rows(0, array.shape.extents[0], type_of(array.shape), array.bytes.data());
}

void File::write_text(const std::string& name, const std::string& text) const {
  const auto lock = enter();
  const Type type = Type::of(Element::text, std::max<size_t>(text.size(), 1));
  check(H5Dwrite(add(name, type, {}).id(), type.id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, text.c_str()),
        "write", name);
}

std::string File::read_text(const std::string& name) const {
  const auto lock = enter();
  const Dataset source = dataset(name);
  if (!source.extents().empty()) throw Error(name + " is not a single string");
  std::vector<char> text(source.element_bytes() + 1);
  const Type type = Type::of(Element::text, source.element_bytes());
  check(H5Dread(source.id(), type.id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, text.data()), "read", name);
  return text.data();
}

void File::link(const std::string& target, const std::string& name) const {
  const auto lock = enter();
  check(H5Lcreate_hard(id(), target.c_str(), id(), name.c_str(), making_groups().id(), H5P_DEFAULT),
        "link", name);
}

}  // namespace abstrata::h5
