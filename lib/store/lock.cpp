#include "store/lock.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <thread>

#include "core/error.h"
#include "core/stopwatch.h"

namespace abstrata {
namespace {

constexpr double seconds_for_ranks_to_die = 3;

std::filesystem::path lock_path(const std::filesystem::path& results) {
  return std::filesystem::weakly_canonical(results).string() + ".lock";
}

bool set_lock(const FileDescriptor& file, short type) {
  flock whole_file{.l_type = type, .l_whence = SEEK_SET};
  return fcntl(file.get(), F_OFD_SETLK, &whole_file) == 0;
}

[[noreturn]] void refuse_lockless(const std::filesystem::path& results) {
  refuse(
      "cannot lock {}: {}. Without locks two jobs could write it at once. Use -o to write to a "
      "file system with POSIX locks (Lustre: mounted with 'flock'; NFS: without 'nolock').",
      results.string(), std::strerror(errno));
}

}  // namespace

ResultsLock::ResultsLock(const std::filesystem::path& results, Role role)
    : path_(lock_path(results)) {
  if (role == Role::joining) {
    if (!std::filesystem::exists(path_)) {
      refuse("not every rank can see the folder of {}. Use -o to write to a shared file system.",
             results.string());
    }
    file_.emplace(path_, O_RDWR);
  } else {
    for (const Stopwatch waiting; !try_to_own(results);) {
      if (waiting.seconds() > seconds_for_ranks_to_die) {
        refuse("another job is writing {}. Wait for it or stop it, or write elsewhere with -o.",
               results.string());
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  }
  if (!set_lock(*file_, F_RDLCK)) refuse_lockless(results);
}

bool ResultsLock::try_to_own(const std::filesystem::path& results) {
  file_.emplace(path_, O_RDWR | O_CREAT);
  if (!set_lock(*file_, F_WRLCK)) {
    if (errno != EAGAIN && errno != EACCES) refuse_lockless(results);
    return false;
  }
  // The previous owner may have removed the file between our opening and locking it.
  struct stat status {};
  return fstat(file_->get(), &status) == 0 && status.st_nlink > 0;
}

ResultsLock::~ResultsLock() {
  // Letting go first means that of several ranks leaving at once, one finds itself the last.
  set_lock(*file_, F_UNLCK);
  struct stat status {};
  if (set_lock(*file_, F_WRLCK) && fstat(file_->get(), &status) == 0 && status.st_nlink > 0) {
    unlink(path_.c_str());
  }
}

bool is_locked(const std::filesystem::path& results) {
  const int descriptor = open(lock_path(results).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  flock probe{.l_type = F_WRLCK, .l_whence = SEEK_SET};
  const bool locked = fcntl(descriptor, F_OFD_GETLK, &probe) == 0 && probe.l_type != F_UNLCK;
  close(descriptor);
  return locked;
}

}  // namespace abstrata
