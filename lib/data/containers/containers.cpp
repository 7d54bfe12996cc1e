#include "data/containers/containers.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "data/containers/zip.h"
#include "data/formats/npy.h"
#include "h5/damage.h"
#include "h5/h5.h"

namespace abstrata {
namespace {

struct Member {
  std::string name;  ///< Without a leading slash.
  std::vector<size_t> extents;

  bool is_matrix() const {
    return std::ranges::count_if(extents, [](size_t extent) { return extent > 1; }) > 1;
  }
};

std::string list_members(const std::vector<Member>& members) {
  constexpr size_t most_listed = 12;
  std::vector<std::string> items;
  for (const Member& member : std::span(members).first(std::min(members.size(), most_listed))) {
    items.push_back(fmt::format("/{} ({})", member.name, fmt::join(member.extents, " x ")));
  }
  return join(items) + (members.size() > most_listed ? ", ..." : "");
}

std::string choose_member(const std::string& file, const std::vector<Member>& members,
                          const std::string& name) {
  if (!name.empty()) {
    if (std::ranges::count(members, name, &Member::name) > 0) return name;
    refuse("{} has no array of numbers named /{}. Choose from: {}.", file, name,
           list_members(members));
  }
  if (members.size() == 1) return members[0].name;
  const auto matrix = std::ranges::find_if(members, &Member::is_matrix);
  if (std::ranges::count_if(members, &Member::is_matrix) == 1) return matrix->name;
  refuse("{} holds several arrays: {}. Name one, as in {}:/{}", file, list_members(members), file,
         (matrix == members.end() ? members[0] : *matrix).name);
}

/// The arrays of numbers. MATLAB keeps text, cells, objects and empty arrays as integers too.
std::vector<Member> hdf5_members(const h5::File& file, Format format) {
  std::vector<Member> members;
  for (const std::string& path : file.dataset_names()) {
    const h5::Dataset dataset = file.dataset(path);
    if (dataset.kind() == h5::Dataset::Kind::text || dataset.kind() == h5::Dataset::Kind::other)
      continue;
    Member member{path.substr(path.starts_with('/') ? 1 : 0), dataset.extents()};
    if (format == Format::matlab) {
      const std::string type = dataset.text_attribute("MATLAB_class").value_or("");
      const bool numeric = type == "double" || type == "single" || type == "logical" ||
                           type.starts_with("int") || type.starts_with("uint");
      if (!numeric || member.name.starts_with('#') || member.extents.size() < 2) continue;
      std::ranges::reverse(member.extents);
    }
    if (!member.extents.empty()) members.push_back(std::move(member));
  }
  return members;
}

template <class T>
void read_dataset(const h5::Dataset& dataset, RawArray& array) {
  auto& values = array.values.emplace<std::vector<T>>();
  values.resize(checked_count(array));
  dataset.read_rows(0, array.rows(), h5::Type::of(element_of<T>()), values.data());
}

RawArray read_hdf5_member(const std::filesystem::path& path, const std::string& name,
                          Format format) {
  const h5::File file = h5::File::open(path);
  const std::vector<Member> members = hdf5_members(file, format);
  if (members.empty()) {
    refuse("{} holds no plain array of real numbers. Save one{}.", path.string(),
           format == Format::matlab
               ? ", with full() if it is sparse and cell2mat() if it is in cells"
               : "");
  }
  const std::string member = "/" + choose_member(path.string(), members, name);
  const h5::Dataset dataset = file.dataset(member);
  h5::check_shape(dataset);
  h5::check_virtual_sources(dataset, path);
  RawArray array{path.string() + ":" + member, format, dataset.extents()};
  switch (dataset.element()) {
    case Element::uint8:
      read_dataset<uint8_t>(dataset, array);
      break;
    case Element::int64:
      read_dataset<int64_t>(dataset, array);
      break;
    case Element::float32:
      read_dataset<float>(dataset, array);
      break;
    default:
      read_dataset<double>(dataset, array);
  }
  if (format == Format::matlab) reverse_axes(array);
  return array;
}

}  // namespace

RawArray read_npz(const std::filesystem::path& path, const std::string& name) {
  const auto for_each_array = [&](const auto& visit) {
    for_each_zip_member(path, [&](const std::string& member, ByteSource::Pull pull) {
      if (!member.ends_with(".npy")) return;
      const std::string stem = member.substr(0, member.size() - 4);
      ByteSource source(path.string() + ":/" + stem, std::move(pull));
      visit(stem, source);
    });
  };
  std::vector<Member> members;
  for_each_array([&](const std::string& member, ByteSource& source) {
    members.push_back({member, read_npy_extents(source)});
  });
  if (members.empty()) {
    refuse(
        "{} is a zip archive with no NumPy array in it. Save a spreadsheet as CSV and a PyTorch "
        "tensor with numpy.save, or unzip the file.",
        path.string());
  }
  if (std::ranges::count(members, "indptr", &Member::name) > 0 && name.empty()) {
    refuse("{} holds a SciPy sparse matrix. Save its toarray() with numpy.save.", path.string());
  }
  const std::string chosen = choose_member(path.string(), members, name);
  RawArray array;
  for_each_array([&](const std::string& member, ByteSource& source) {
    if (member == chosen) array = read_npy(source);
  });
  return array;
}

RawArray read_hdf5(const std::filesystem::path& path, const std::string& name, Format format) {
  const h5::RefusalOnCrash guard(
      path.string() + " is damaged: it makes the HDF5 library crash. Copy or save it again.");
  try {
    return read_hdf5_member(path, name, format);
  } catch (const h5::Error& error) {
    refuse(
        "{} cannot be read as HDF5 ({}). If it is cut off or damaged, copy it again; if it is "
        "gzipped, unzip it; if it is compressed by a plug-in, save it with gzip compression.",
        path.string(), error.what());
  }
}

}  // namespace abstrata
