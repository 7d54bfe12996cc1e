#include "report/export.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <utility>

#include "core/error.h"
#include "data/formats/npy.h"
#include "h5/h5.h"
#include "report/escaping.h"
#include "report/output_folder.h"
#include "system/files.h"

namespace abstrata {
namespace {

constexpr std::array exported_arrays{"weights",      "visible_bias", "hidden_bias", "states",
                                     "labels",       "column_names", "fields_01",   "fields_pm",
                                     "couplings_01", "couplings_pm"};

/// The bits of each byte, the top one first, as eight bytes.
constexpr auto unpacked_bytes = [] {
  std::array<std::array<char, 8>, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) {
    for (size_t bit = 0; bit < 8; ++bit)
      table[byte][bit] = static_cast<char>(byte >> (7 - bit) & 1);
  }
  return table;
}();

/// In blocks of rows, since the whole is eight times as large as it is stored.
void print_unpacked_npy(const Array& packed, size_t width, std::ostream& out) {
  constexpr size_t block_bytes = 1 << 18;
  const size_t rows = packed.shape.extents.at(0);
  const size_t row_bytes = packed.shape.row_bytes();
  out << npy_header({Element::uint8, {rows, width}});
  std::string block(std::min(block_bytes, rows * width) + 8 * row_bytes, 0);
  size_t filled = 0;
  for (size_t row = 0; row < rows; ++row) {
    char* next = &block[filled];
    for (const std::byte byte : std::span(packed.bytes).subspan(row * row_bytes, row_bytes)) {
      std::memcpy(next, unpacked_bytes[static_cast<size_t>(byte)].data(), 8);
      next += 8;
    }
    filled += width;
    if (filled >= block_bytes || row + 1 == rows)
      out << std::string_view(block).substr(0, std::exchange(filled, 0));
  }
}

void export_array(const std::filesystem::path& path, const PooledEntry& pooled,
                  const std::string& name) {
  const Array array = pooled.array(name);
  write_output(path, [&](std::ostream& out) {
    if (name == "states") {
      print_unpacked_npy(array, static_cast<size_t>(pooled.entry->place.width), out);
    } else {
      out << npy_header(array.shape)
          << std::string_view(reinterpret_cast<const char*>(array.bytes.data()),
                              array.bytes.size());
    }
  });
}

void export_for_rbms(const std::filesystem::path& path, const PooledEntry& layer) {
  PendingFile pending(path);
  h5::File file = h5::File::create(pending.path());
  file.write_text("model_type", "BBRBM");
  file.write("update_1/params/weight_matrix", layer.array("weights"));
  file.write("update_1/params/vbias", layer.array("visible_bias"));
  file.write("update_1/params/hbias", layer.array("hidden_bias"));
  file.close();
  pending.publish_unsynced();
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
    for (const std::string array : exported_arrays) {
      if (!pooled.has_array(array)) continue;
      names.push_back(place + array + ".npy");
      writers.emplace_back(
          [pooled, array](const auto& path) { export_array(path, pooled, array); });
    }
    if (!pooled.has_array("hidden_bias")) continue;
    names.push_back(place + "rbms.h5");
    writers.emplace_back([pooled](const auto& path) { export_for_rbms(path, pooled); });
  }
  if (names.empty()) {
    refuse("there are no finished weights, states or couplings to export. For scalars, use --csv.");
  }
  claim_output_files(folder, names);
  for (size_t i = 0; i < names.size(); ++i) writers[i](folder / names[i]);
  return names.size();
}

}  // namespace abstrata
