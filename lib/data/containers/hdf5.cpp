#include <algorithm>

#include "core/error.h"
#include "data/array/sparse.h"
#include "data/containers/containers.h"
#include "data/containers/members.h"
#include "h5/damage.h"
#include "h5/foreign.h"

namespace abstrata {
namespace {

/// MATLAB keeps a sparse matrix as a group of `jc`, `ir` and `data`, with this many rows.
std::optional<size_t> sparse_rows(const h5::File& file, const std::string& path) {
  return h5::count_attribute(file, path, "MATLAB_sparse");
}

/// MATLAB keeps text, cells, objects and empty arrays as integers too.
bool holds_matlab_numbers(const h5::Dataset& dataset) {
  const std::string type = dataset.text_attribute("MATLAB_class").value_or("");
  return dataset.extents().size() > 1 &&
         (type == "double" || type == "single" || type == "logical" || type.find("int") <= 1);
}

/// The object as an array of numbers, unless it plainly is something else.
std::optional<Member> hdf5_member(const h5::File& file, const h5::Object& object, bool matlab) {
  if (!object.problem.empty()) {
    return Member{object.name,
                  {},
                  object.problem +
                      ". It may be damaged. If it is a link, put its target in place; if a newer "
                      "HDF5 wrote it, save "
                      "it with libver='earliest'."};
  }
  if (const std::optional<size_t> rows = sparse_rows(file, object.name)) {
    const std::vector<size_t> starts = file.dataset(object.name + "/jc").extents();
    return Member{object.name, {*rows, starts.empty() ? 0 : starts[0] - 1}};
  }
  if (object.is_group) return {};
  const h5::Dataset dataset = file.dataset(object.name);
  Member member{object.name, dataset.extents()};
  if (member.extents.empty() || dataset.kind() == h5::Dataset::Kind::text) return {};
  if (matlab && (!holds_matlab_numbers(dataset) || object.name.starts_with("#subsystem#")))
    return {};
  if (matlab) std::ranges::reverse(member.extents);
  if (dataset.kind() == h5::Dataset::Kind::other) {
    member.problem = "it holds compounds or references. Save a plain array of real numbers.";
    member.extents.push_back(2);  // A list of records is a table.
  }
  return member;
}

std::vector<Member> hdf5_members(const h5::File& file, bool matlab) {
  std::vector<Member> members;
  for (const h5::Object& object : h5::reachable_objects(file)) {
    if (std::optional<Member> member = hdf5_member(file, object, matlab)) {
      members.push_back(std::move(*member));
    }
  }
  return members;
}

std::string chosen_dataset(const InputFile& input, const h5::File& file, bool matlab) {
  // A name is tried as it is, since the list has each array under only one of its names.
  if (!input.member().empty()) {
    try {
      const std::optional<Member> named = hdf5_member(file, {input.member()}, matlab);
      if (named && named->problem.empty()) return named->name;
    } catch (const h5::Error&) {  // The list has more to say.
    }
  }
  const std::vector<Member> members = hdf5_members(file, matlab);
  return members[choose_member(input, members)].name;
}

RawArray read_sparse_group(const InputFile& input, const h5::File& file, const std::string& path,
                           size_t rows) {
  const auto part = [&](const char* name) { return read_hdf5_numbers(input, file, path + name); };
  const std::vector<int64_t> starts = whole_numbers(part("/jc"));
  RawArray matrix{input.name() + ":/" + path, Format::matlab, {rows, starts.size() - 1}};
  if (starts.back() == 0) {
    fill_sparse(matrix, {});
  } else {
    fill_sparse_columns(matrix, starts, whole_numbers(part("/ir")), real_numbers(part("/data")));
  }
  return matrix;
}

template <class T>
void read_dataset(const h5::Dataset& dataset, size_t first, RawArray& array) {
  auto& values = array.values.emplace<std::vector<T>>();
  values.resize(checked_count(array));
  try {
    dataset.read_rows(first, array.rows(), h5::Type::of(element_of<T>()), values.data());
  } catch (const h5::Error&) {
    const std::string filter = h5::missing_filter(dataset);
    if (filter.empty()) throw;
    refuse(
        "{} is compressed with {}, which needs a plug-in. Save it with compression='gzip', or set "
        "HDF5_PLUGIN_PATH to the plug-in's folder.",
        array.origin, filter);
  }
}

}  // namespace

void with_hdf5(InputFile& input, const std::function<void(const h5::File&)>& read) {
  const h5::RefusalOnCrash guard(
      input.name() +
      " is damaged: it makes the HDF5 library crash or hang. Copy or save it again.");
  try {
    read(h5::File::open(input.seekable_path()));
  } catch (const h5::Error& error) {
    refuse(
        "{} cannot be read as HDF5 ({}). If it is cut off or damaged, copy it again; if it is "
        "gzipped, unzip it.",
        input.name(), error.what());
  }
}

RawArray read_hdf5_numbers(const InputFile& input, const h5::File& file, const std::string& path,
                           const RowBlocks& blocks) {
  const h5::Dataset dataset = file.dataset("/" + path);
  h5::check_shape(dataset);
  h5::check_virtual_sources(dataset, h5::file_of(dataset));
  RawArray array{input.name() + ":/" + path, Format::hdf5, dataset.extents()};
  if (array.extents.empty()) refuse("{} is one value, where a list is needed.", array.origin);
  read_rows_of(array, blocks, h5::rows_of_a_chunk(dataset), [&](size_t first, RawArray& rows) {
    switch (dataset.element()) {
      case Element::uint8:
        read_dataset<uint8_t>(dataset, first, rows);
        break;
      case Element::int64:
        read_dataset<int64_t>(dataset, first, rows);
        break;
      case Element::float32:
        read_dataset<float>(dataset, first, rows);
        break;
      default:
        read_dataset<double>(dataset, first, rows);
    }
  });
  return array;
}

RawArray read_hdf5(InputFile& input, const RowBlocks& blocks) {
  const bool matlab = input.kind() == InputFile::Kind::matlab_7_3;
  RawArray array;
  with_hdf5(input, [&](const h5::File& file) {
    const std::string path = chosen_dataset(input, file, matlab);
    if (const std::optional<size_t> rows = sparse_rows(file, path)) {
      array = read_sparse_group(input, file, path, *rows);
      return;
    }
    array = read_hdf5_numbers(input, file, path, matlab ? RowBlocks{} : blocks);
    if (!matlab) return;
    array.format = Format::matlab;
    reverse_axes(array);
  });
  return array;
}

}  // namespace abstrata
