// Preloaded into the program, this stands in for a file system that has no locks.

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved.
extern "C" int fcntl(int descriptor, int command, ...) {
  if (command == F_OFD_SETLK) {
    errno = ENOLCK;
    return -1;
  }
  va_list rest;
  va_start(rest, command);
  void* const argument = va_arg(rest, void*);
  va_end(rest);
  return static_cast<int>(syscall(SYS_fcntl, descriptor, command, argument));
}
