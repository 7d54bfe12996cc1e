#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

namespace abstrata {

/// Turns values into bytes, or back, through one call: `archive(step, weights)`. It takes trivially
/// copyable values, vectors and strings, and types with a member `serialise(auto& archive)`.
class Archive {
 public:
  /// An archive that collects values.
  Archive() = default;
  /// An archive that sets values from `bytes`.
  explicit Archive(std::vector<std::byte> bytes) : bytes_(std::move(bytes)), reading_(true) {}

  void operator()(auto&... values) { (transfer(values), ...); }

  const std::vector<std::byte>& bytes() const { return bytes_; }

 private:
  template <class T>
  void transfer(T& value) {
    if constexpr (requires { value.serialise(*this); }) {
      value.serialise(*this);
    } else if constexpr (requires { value.resize(size_t{}); }) {
      transfer_sequence(value);
    } else {
      static_assert(std::is_trivially_copyable_v<T>, "give this type a serialise() member");
      transfer_bytes(&value, sizeof value);
    }
  }

  void transfer_sequence(auto& values) {
    size_t size = values.size();
    transfer(size);
    if (reading_) {
      require(size);
      values.resize(size);
    }
    using Value = std::remove_reference_t<decltype(values[0])>;
    if constexpr (std::is_arithmetic_v<Value> || std::is_enum_v<Value>) {
      transfer_bytes(values.data(), size * sizeof values[0]);
    } else {
      for (auto& value : values) transfer(value);
    }
  }

  void transfer_bytes(void* place, size_t size);
  void require(size_t size) const;

  std::vector<std::byte> bytes_;
  size_t position_ = 0;
  bool reading_ = false;
};

}  // namespace abstrata
