#include "report/export.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "data/formats/npy.h"
#include "report/topic.h"
#include "system/output_files.h"
#include "text/escaping.h"

namespace abstrata {
namespace {

Array byte_for_each_bit(const Array& packed, size_t width) {
  std::array<std::array<std::byte, 8>, 256> unpacked{};  // The top bit comes first.
  for (size_t i = 0; i < 8 * unpacked.size(); ++i)
    unpacked[i / 8][i % 8] = std::byte(i / 8 >> (7 - i % 8) & 1);
  Array bits(ArrayShape{Element::uint8, {packed.shape.extents.at(0), width}});
  const std::byte* from = packed.bytes.data();
  for (std::byte* to = bits.bytes.data(); from != packed.bytes.data() + packed.bytes.size();) {
    for (size_t whole = width / 8; whole > 0; --whole)
      to = std::ranges::copy(unpacked[static_cast<size_t>(*from++)], to).out;
    if (width % 8 > 0)
      to = std::copy_n(unpacked[static_cast<size_t>(*from++)].begin(), width % 8, to);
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
