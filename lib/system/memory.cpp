#include "system/memory.h"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <new>

#include "core/error.h"
#include "core/text.h"

namespace abstrata {

double machine_memory() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

void require_memory(double bytes, std::string_view job, std::string_view remedy) {
  if (bytes <= machine_memory()) return;
  refuse("{} needs about {} of memory, and this machine has {}. {}", job, format_bytes(bytes),
         format_bytes(machine_memory()), remedy);
}

void keep_freed_memory() {
  // Where glibc's own sliding limits would end up.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

}  // namespace abstrata

// glibc often cannot reuse a freed aligned block for the next of its size, and a rank would
// grow with every task. So aligned blocks are cut from plain ones, whose address precedes them.

void* operator new(size_t bytes, std::align_val_t alignment) {
  const auto step = std::max(static_cast<size_t>(alignment), sizeof(void*));
  auto* const plain = static_cast<std::byte*>(operator new(bytes + step));
  std::byte* const aligned = plain + step - reinterpret_cast<uintptr_t>(plain) % step;
  std::memcpy(aligned - sizeof plain, &plain, sizeof plain);
  return aligned;
}

void operator delete(void* aligned, std::align_val_t /*alignment*/) noexcept {
  if (aligned != nullptr) operator delete(static_cast<void**>(aligned)[-1]);
}

void operator delete(void* aligned, size_t /*bytes*/, std::align_val_t alignment) noexcept {
  operator delete(aligned, alignment);
}
