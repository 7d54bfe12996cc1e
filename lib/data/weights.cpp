#include "data/weights.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>
#include <string>

#include "core/error.h"
#include "core/text.h"
#include "data/containers/containers.h"
#include "data/containers/zip.h"
#include "data/reader.h"
#include "h5/foreign.h"

namespace abstrata {
namespace {

/// The arrays of one folder or group. `prefix` + name + `suffix` is the source of each.
struct ArrayListing {
  std::string prefix;
  std::string suffix;
  std::set<std::string> names;
  bool is_rbms = false;
};

constexpr auto three_sources_hint =
    R"(Name a layer's weights, visible biases and hidden biases in a list of their own, as in )"
    R"(weights = [["W.npy", "a.npy", "b.npy"]] or [["m.npz:/W", "m.npz:/a", "m.npz:/b"]].)";

ArrayListing list_npy_folder(const std::filesystem::path& folder) {
  ArrayListing listing{(folder / "").string(), ".npy"};
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() == ".npy") listing.names.insert(file.path().stem());
  }
  return listing;
}

/// Adds `path`, if it lies directly in `group`, which is empty or ends in a slash.
void list_if_in(const std::string& group, const std::string& path, ArrayListing& listing) {
  if (path.starts_with(group) && path.find('/', group.size()) == path.npos) {
    listing.names.insert(path.substr(group.size()));
  }
}

std::string named_group(const InputFile& input) {
  const std::string& member = input.member();
  return member.empty() || member.ends_with('/') ? member : member + '/';
}

ArrayListing list_npz(InputFile& input) {
  const std::string group = named_group(input);
  ArrayListing listing{input.name() + ":/" + group};
  for_each_zip_member(input.seekable_path(), [&](const std::string& name, const auto&) {
    if (name.ends_with(".npy")) list_if_in(group, name.substr(0, name.size() - 4), listing);
  });
  return listing;
}

/// "update_N/" for the largest N, or "".
std::string last_rbms_update(const std::vector<std::string>& paths) {
  constexpr std::string_view start = "/update_";
  int64_t last = -1;
  for (const std::string& path : paths) {
    if (!path.starts_with(start)) continue;
    int64_t update = -1;
    const char* const end = path.data() + path.size();
    if (*std::from_chars(path.data() + start.size(), end, update).ptr != '/') continue;
    last = std::max(last, update);
  }
  return last < 0 ? "" : fmt::format("update_{}/", last);
}

ArrayListing list_hdf5(const InputFile& input, const h5::File& file) {
  std::string group = named_group(input);
  if (group.empty()) group = last_rbms_update(file.dataset_names());
  if (file.has("model_type")) {
    const std::string type = join(h5::read_texts(file.dataset("model_type")));
    if (type != "BBRBM") {
      refuse("{} holds a model of type {}. Only BBRBM, with units of 0 and 1, can be used.",
             input.name(), type);
    }
  }
  const bool is_rbms = group.starts_with("update_");
  if (is_rbms && file.has(group + "params")) group += "params/";
  ArrayListing listing{input.name() + ":/" + group, "", {}, is_rbms};
  for (const std::string& path : file.dataset_names()) list_if_in(group, path.substr(1), listing);
  return listing;
}

ArrayListing list_arrays(const std::filesystem::path& source) {
  if (std::filesystem::is_directory(source)) return list_npy_folder(source);
  InputFile input(source);
  if (input.kind() == InputFile::Kind::npz) return list_npz(input);
  if (input.kind() != InputFile::Kind::hdf5) {
    refuse("{} is no .npz or HDF5 file, and an RBM needs its biases too. {}", input.name(),
           three_sources_hint);
  }
  ArrayListing listing;
  with_hdf5(input, [&](const h5::File& file) { listing = list_hdf5(input, file); });
  return listing;
}

SavedWeights read_listed_weights(const std::filesystem::path& source) {
  const ArrayListing listing = list_arrays(source);
  const auto has = [&](const char* name) { return listing.names.contains(name); };
  const auto read = [&](const std::array<const char*, 3>& names, std::optional<WeightRows> rows) {
    const auto one = [&](size_t i) {
      return read_array(listing.prefix + names[i] + listing.suffix);
    };
    return SavedWeights{one(0), one(1), one(2), rows};
  };
  // Anyone may use these names for weights that lie the other way, but hardly in these places.
  const auto inputs_if = [](bool sure) {
    return sure ? std::optional(WeightRows::inputs) : std::nullopt;
  };
  const std::array ours{"weights", "visible_bias", "hidden_bias"};
  if (std::ranges::all_of(ours, has)) return read(ours, inputs_if(has("states")));
  const std::array rbms{"weight_matrix", "vbias", "hbias"};
  if (std::ranges::all_of(rbms, has)) return read(rbms, inputs_if(listing.is_rbms));
  const std::array scikit_learn{"components_", "intercept_visible_", "intercept_hidden_"};
  if (std::ranges::all_of(scikit_learn, has)) return read(scikit_learn, WeightRows::units);

  std::vector<std::string> found(listing.names.begin(), listing.names.end());
  found.resize(std::min<size_t>(found.size(), 12));
  refuse("{} holds {}, where weights, visible_bias and hidden_bias were expected. {}",
         source.string(), found.empty() ? "no array" : join(found), three_sources_hint);
}

}  // namespace

SavedWeights read_weights(std::span<const std::filesystem::path> sources) {
  if (sources.size() == 1) return read_listed_weights(sources[0]);
  if (sources.size() != 3) refuse("a layer has {} files. {}", sources.size(), three_sources_hint);
  return {read_array(sources[0]), read_array(sources[1]), read_array(sources[2])};
}

}  // namespace abstrata
