#include "store/record.h"

#include <algorithm>
#include <cstddef>

namespace abstrata {
namespace {

constexpr const char* records_name = "/tasks/records";

h5::Type record_type() {
  const h5::Type word = h5::Type::unsigned64();
  const h5::Type parts = h5::Type::list(word, Record::most_parts);
  h5::Type type = h5::Type::compound(sizeof(Record));
  type.add_field("digest", offsetof(Record, digest), h5::Type::list(word, 2));
  type.add_field("state", offsetof(Record, state), word);
  type.add_field("seconds", offsetof(Record, seconds), h5::Type::of(Element::float64));
  type.add_field("rows", offsetof(Record, rows), parts);
  type.add_field("checksums", offsetof(Record, checksums), parts);
  type.add_field("build", offsetof(Record, build),
                 h5::Type::of(Element::text, sizeof(Record::build)));
  type.add_field("message", offsetof(Record, message),
                 h5::Type::of(Element::text, sizeof(Record::message)));
  type.add_field("own_checksum", offsetof(Record, own_checksum), word);
  return type;
}

std::span<const std::byte> bytes_of(const Record& record) {
  return std::as_bytes(std::span(&record, 1));
}

uint64_t own_checksum_of(const Record& record) {
  return checksum_of(bytes_of(record).first(offsetof(Record, own_checksum)));
}

}  // namespace

uint64_t checksum_of(std::span<const std::byte> bytes) { return Digest{}.with(bytes).low; }

void set_text(std::span<char> field, std::string_view text) {
  size_t size = std::min(text.size(), field.size());
  const auto continues_character = [](char byte) { return (byte & 0xc0) == 0x80; };
  while (size > 0 && size < text.size() && continues_character(text[size])) --size;
  std::ranges::fill(field, '\0');
  std::copy_n(text.begin(), size, field.begin());
}

std::string text_of(std::span<const char> field) {
  return {field.begin(), std::ranges::find(field, '\0')};
}

void Record::seal() { own_checksum = own_checksum_of(*this); }

bool Record::blank() const {
  static const Record zero;
  return std::memcmp(bytes_of(*this).data(), bytes_of(zero).data(), sizeof zero) == 0;
}

bool Record::intact(Digest task) const {
  return digest == task && own_checksum == own_checksum_of(*this);
}

void RecordTable::add_to(const h5::File& file, size_t tasks) {
  file.add(records_name, record_type(), {tasks});
}

RecordTable::RecordTable(const h5::File& file)
    : dataset_(file.dataset(records_name)), type_(record_type()) {}

Record RecordTable::read(size_t task) const {
  Record record;
  dataset_.read_rows(task, 1, type_, &record);
  return record;
}

void RecordTable::write(size_t task, const Record& record) const {
  dataset_.write_rows(task, 1, type_, &record);
}

}  // namespace abstrata
