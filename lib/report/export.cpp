#include "report/export.h"

#include "core/error.h"
#include "data/formats/npy.h"
#include "report/topic.h"
#include "system/output_files.h"
#include "text/escaping.h"

namespace abstrata {
namespace {

Array byte_for_each_bit(const Array& packed, size_t width) {
  const size_t rows = packed.shape.extents.at(0);
  const size_t row_bytes = packed.shape.row_bytes();
  Array bits(ArrayShape{Element::uint8, {rows, width}});
  for (size_t row = 0; row < rows; ++row) {
    const std::byte* from = packed.bytes.data() + row * row_bytes;
    std::byte* to = bits.bytes.data() + row * width;
    for (size_t i = 0; i < width; ++i) to[i] = from[i / 8] >> (7 - i % 8) & std::byte{1};
  }
  return bits;
}

std::string folder_of_group(const std::string& group) {
  std::string folder;
  for (const auto& part : std::filesystem::path(group).relative_path())
    folder += file_name_part(part.string()) + '/';
  return folder;
}

}  // namespace

void Exports::add_where(const std::string& kind, const std::string& array, const std::string& file,
                        const Writer& write) {
  for (const PooledEntry& pooled : pool.entries()) {
    if (pooled.entry->kind != kind || !pooled.done() || !pooled.has_array(array)) continue;
    writers[folder_of_group(pooled.entry->group) + file] = [=](const auto& path) {
      write(path, pooled);
    };
  }
}

void Exports::add_npy(const std::string& kind, const std::string& array) {
  add_where(kind, array, array + ".npy", [array](const auto& path, const PooledEntry& entry) {
    write_npy(path, entry.array(array));
  });
}

void Exports::add_bits(const StoredArray<uint8_t>& packed) {
  add_file(packed, packed.name + ".npy", [packed](const auto& path, const PooledEntry& entry) {
    write_npy(path, byte_for_each_bit(entry.array(packed.name), entry.place().width));
  });
}

size_t export_arrays(const Pool& pool, const std::filesystem::path& folder) {
  Exports exports{pool};
  for (const Topic& topic : all_topics()) {
    if (topic.exports != nullptr) topic.exports(exports);
  }
  if (exports.writers.empty()) {
    refuse("there are no finished weights, states or couplings to export. For scalars, use --csv.");
  }
  std::vector<std::string> names;
  for (const auto& [name, write] : exports.writers) names.push_back(name);
  const OutputFiles files(folder, names);
  for (const auto& [name, write] : exports.writers) files.write(name, write);
  return names.size();
}

}  // namespace abstrata
