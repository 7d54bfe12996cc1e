#include "report/export.h"

#include <algorithm>
#include <array>
#include <functional>

#include "core/bit_matrix.h"
#include "core/error.h"
#include "core/files.h"
#include "data/npy.h"
#include "h5/h5.h"
#include "report/escaping.h"
#include "report/output_folder.h"

namespace abstrata {
namespace {

constexpr std::array exported_arrays{"weights",      "visible_bias", "hidden_bias", "states",
                                     "labels",       "column_names", "fields_01",   "fields_pm",
                                     "couplings_01", "couplings_pm"};

Array unpacked_states(const PooledEntry& layer) {
  const auto width = static_cast<size_t>(layer.entry->place.width);
  const BitMatrix bits = unpack_bytes(layer.array("states").matrix<uint8_t>(), width);
  Array states(ArrayShape{Element::uint8, {bits.rows(), width}});
  for (size_t row = 0; row < bits.rows(); ++row) {
    for (size_t unit = 0; unit < width; ++unit)
      states.bytes[row * width + unit] = static_cast<std::byte>(bits(row, unit));
  }
  return states;
}

void write_for_rbms(const std::filesystem::path& path, const PooledEntry& layer) {
  PendingFile pending(path);
  h5::File file = h5::File::create(pending.path());
  file.write_text("model_type", "BBRBM");
  file.write("update_1/params/weight_matrix", layer.array("weights"));
  file.write("update_1/params/vbias", layer.array("visible_bias"));
  file.write("update_1/params/hbias", layer.array("hidden_bias"));
  file.close();
  pending.publish();
}

std::string folder_of_group(const std::string& group) {
  std::string folder;
  for (const auto& part : std::filesystem::path(group).relative_path())
    folder += file_name_part(part.string()) + '/';
  return folder;
}

}  // namespace

size_t export_arrays(const Pool& pool, const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::vector<std::function<void(const std::filesystem::path&)>> writers;
  for (const PooledEntry& pooled : pool.entries()) {
    if (!pooled.done()) continue;
    const std::string place = folder_of_group(pooled.entry->group);
    const bool is_rbm = pooled.has_array("hidden_bias");
    for (const std::string array : exported_arrays) {
      if (!pooled.has_array(array)) continue;
      names.push_back(place + array + ".npy");
      writers.emplace_back([pooled, array](const std::filesystem::path& path) {
        write_npy(path, array == "states" ? unpacked_states(pooled) : pooled.array(array));
      });
    }
    if (!is_rbm) continue;
    names.push_back(place + "rbms.h5");
    writers.emplace_back([pooled](const auto& path) { write_for_rbms(path, pooled); });
  }
  if (names.empty()) {
    refuse("there are no finished weights, states or couplings to export. For scalars, use --csv.");
  }
  claim_output_files(folder, names);
  for (size_t i = 0; i < names.size(); ++i) writers[i](folder / names[i]);
  return names.size();
}

}  // namespace abstrata
