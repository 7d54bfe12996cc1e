#include "store/locking/guard.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iterator>

#include "core/error.h"
#include "store/locking/lock.h"
#include "store/locking/ticker.h"
#include "store/record.h"
#include "store/results.h"
#include "system/log.h"
#include "system/stop.h"

namespace abstrata {
namespace {

/// There any lock of ours would hold up the job's own writes: `flock` becomes a lock on every byte,
/// which MPI-IO waits for on NFS and which SMB enforces.
bool locks_hinder_writing(const FileDescriptor& file) {
  constexpr uint32_t cifs_magic = 0xff534d42;  // Older kernel headers lack these two.
  constexpr uint32_t smb2_magic = 0xfe534d42;
  struct statfs system {};
  fstatfs(file.get(), &system);
  const auto type = static_cast<uint32_t>(system.f_type);
  return type == NFS_SUPER_MAGIC || type == cifs_magic || type == smb2_magic;
}

/// A job's mark is a shared lock on one byte far past the end, which no reader or writer minds.
bool mark_as_only_job(const FileDescriptor& file) {
  constexpr off_t far_byte = off_t{1} << 62;
  struct flock mark {
    .l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = far_byte, .l_len = 1
  };
  fcntl(file.get(), F_OFD_SETLK, &mark);
  mark.l_type = F_WRLCK;
  return fcntl(file.get(), F_OFD_GETLK, &mark) != 0 || mark.l_type == F_UNLCK ||
         mark.l_start != far_byte;
}

struct stat status_of(const FileDescriptor& file) {
  struct stat status {};
  fstat(file.get(), &status);
  return status;
}

}  // namespace

WriterLockout::WriterLockout(const std::filesystem::path& results) : file_(results, O_RDONLY) {
  // HDF5 takes this lock to read, and an exclusive one to write.
  if (flock(file_.get(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    refuse("another program has {} open for writing. Close it there, or open it for reading only.",
           results.string());
  }
  if (locks_hinder_writing(file_)) {
    flock(file_.get(), LOCK_UN);
  } else if (!mark_as_only_job(file_)) {
    refuse_second_job(results);
  }
}

ResultsGuard::ResultsGuard(std::filesystem::path results)
    : path_(std::move(results)), lockout_(path_), bytes_(status_of(lockout_.file()).st_size) {
  watch_ = start_ticking(std::chrono::seconds(1), [this] {
    if (!is_at_its_path() || status_of(lockout_.file()).st_size < bytes_) request_stop();
  });
}

void ResultsGuard::save_foreign_changes() {
  std::ifstream file(lockout_.file().alias(), std::ios::binary);
  foreign_head_.resize(page_bytes);
  file.read(foreign_head_.data(), std::ssize(foreign_head_));
  foreign_tail_.assign(std::istreambuf_iterator<char>(file.seekg(bytes_)), {});
}

bool ResultsGuard::is_at_its_path() const {
  struct stat named {};
  // Any other error may be a file server's hiccup.
  if (stat(path_.c_str(), &named) != 0) return errno != ENOENT && errno != ENOTDIR;
  const struct stat held = status_of(lockout_.file());
  return named.st_dev == held.st_dev && named.st_ino == held.st_ino;
}

void ResultsGuard::put_back() const {
  const std::filesystem::path home = behind_links(path_);
  if (std::filesystem::exists(home)) {
    const std::filesystem::path rescued = unused_name(home.string() + ".rescued-");
    copy_whole(lockout_.file().alias(), rescued);
    fail("another file took the place of {} while the job ran. The job's results are in {}.",
         path_.string(), rescued.string());
  }
  if (home.has_parent_path()) std::filesystem::create_directories(home.parent_path());
  copy_whole(lockout_.file().alias(), home);
  log_line("warning: {} was removed or renamed while the job ran, and has been put back.",
           path_.string());
}

void ResultsGuard::confirm(size_t finished_tasks) {
  watch_ = {};
  if (!foreign_tail_.empty()) {
    std::ofstream file(lockout_.file().alias(), std::ios::binary | std::ios::in);
    file.seekp(bytes_) << foreign_tail_;
    file.seekp(0) << foreign_head_;
  }
  // A network file system may hold pages from before another node's write.
  if (locks_hinder_writing(lockout_.file())) {
    posix_fadvise(lockout_.file().get(), 0, 0, POSIX_FADV_DONTNEED);
  }
  if (!is_at_its_path()) put_back();
  std::string found;
  try {
    const Results results(path_);
    const auto done = std::ranges::count(results.tasks(), TaskState::done, &StoredTask::state);
    if (static_cast<size_t>(done) >= finished_tasks) return;
    found = fmt::format("It holds {} of the {} finished tasks.", done, finished_tasks);
  } catch (const InputError& error) {
    found = error.what();
  }
  fail("another program wrote over {} while the job ran. {}", path_.string(), found);
}

}  // namespace abstrata
