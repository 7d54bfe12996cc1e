// Preloaded into the program, this stands in for the file system that ODD_MOUNT names: "no-locks",
// "local-locks" (as if every process had a node of its own), "no-fallocate" or "failing-writes".

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace {

bool mount_is(std::string_view kind) {
  const char* const named = getenv("ODD_MOUNT");
  return named != nullptr && kind == named;
}

/// In the kernel, so that the C library's own calls fail too.
void make_call_fail(uint32_t call, uint32_t error) {
  std::array<sock_filter, 4> steps{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog program{steps.size(), steps.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) abort();
}

[[gnu::constructor]] void break_calls() {
  if (mount_is("no-fallocate")) make_call_fail(SYS_fallocate, EOPNOTSUPP);
  if (mount_is("failing-writes")) make_call_fail(SYS_pwrite64, EIO);
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved.
extern "C" int fcntl(int descriptor, int command, ...) {
  va_list rest;
  va_start(rest, command);
  void* const argument = va_arg(rest, void*);
  va_end(rest);
  if (command == F_OFD_SETLK && mount_is("no-locks")) {
    errno = ENOLCK;
    return -1;
  }
  if ((command == F_OFD_SETLK || command == F_OFD_GETLK) && mount_is("local-locks")) {
    static_cast<flock*>(argument)->l_type = F_UNLCK;
    return 0;
  }
  return static_cast<int>(syscall(SYS_fcntl, descriptor, command, argument));
}
