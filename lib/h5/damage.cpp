#include "h5/damage.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>

#include "core/error.h"
#include "h5/calls.h"

namespace abstrata::h5 {
namespace {

thread_local const std::string* line_on_crash = nullptr;

}  // namespace

void start_without_shutdown() {
  H5dont_atexit();
  H5open();
}

void check_shape(const Dataset& dataset) {
  const auto lock = enter();
  const Handle space(check(H5Dget_space(dataset.id()), "measure", dataset.name()));
  std::array<hsize_t, H5S_MAX_RANK> extents{};
  std::array<hsize_t, H5S_MAX_RANK> largest{};
  H5Sget_simple_extent_dims(space.id(), extents.data(), largest.data());
  const H5D_layout_t layout = H5Pget_layout(Handle(H5Dget_create_plist(dataset.id())).id());
  const bool in_one_piece = layout == H5D_CONTIGUOUS || layout == H5D_COMPACT;
  const hsize_t stored = in_one_piece ? H5Dget_storage_size(dataset.id()) : 0;
  const hsize_t needed = H5Sget_simple_extent_npoints(space.id()) * dataset.element_bytes();
  if (!std::ranges::equal(extents, largest, std::less_equal()) ||
      (stored != 0 && stored != needed)) {
    throw Error(fmt::format("the shape of {} does not fit what is stored", dataset.name()));
  }
}

void check_virtual_sources(const Dataset& dataset, const std::filesystem::path& file) {
  const auto lock = enter();
  const Handle creation(H5Dget_create_plist(dataset.id()));
  // With that variable, the sources could be anywhere.
  if (H5Pget_layout(creation.id()) != H5D_VIRTUAL || getenv("HDF5_VDS_PREFIX") != nullptr) return;
  size_t count = 0;
  H5Pget_virtual_count(creation.id(), &count);
  for (size_t i = 0; i < count; ++i) {
    std::array<char, PATH_MAX> name{};
    H5Pget_virtual_filename(creation.id(), i, name.data(), name.size() - 1);
    const std::filesystem::path source = name.data();
    const std::filesystem::path near = source.is_absolute() ? source.filename() : source;
    const std::array places{source, near, file.parent_path() / near,
                            std::filesystem::canonical(file).parent_path() / near};
    const auto is_readable = [](const auto& place) { return access(place.c_str(), R_OK) == 0; };
    const bool is_pattern = source.native().find('%') != std::string::npos;
    if (is_pattern || std::ranges::any_of(places, is_readable)) continue;
    refuse("{}:{} takes values from {}, which cannot be opened. Copy that file too.", file.string(),
           dataset.name(), source.string());
  }
}

RefusalOnCrash::RefusalOnCrash(const std::string& message) : line_("error: " + message + "\n") {
  line_on_crash = &line_;
}

RefusalOnCrash::~RefusalOnCrash() { line_on_crash = nullptr; }

const std::string* RefusalOnCrash::current_line() { return line_on_crash; }

}  // namespace abstrata::h5
