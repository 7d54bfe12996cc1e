#include "store/locking/lock.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "core/error.h"
#include "core/stopwatch.h"
#include "store/locking/ticker.h"

namespace abstrata {
namespace {

using namespace std::chrono_literals;

constexpr double seconds_for_ranks_to_die = 3;
constexpr auto pulse_period = 1s;
constexpr auto silence_of_the_dead = 10s;

std::filesystem::path lock_path(const std::filesystem::path& results) {
  return std::filesystem::weakly_canonical(behind_links(results)).string() + ".lock";
}

bool set_lock(const FileDescriptor& file, short type) {
  struct flock whole_file {
    .l_type = type, .l_whence = SEEK_SET
  };
  return fcntl(file.get(), F_OFD_SETLK, &whole_file) == 0;
}

bool has_name(const FileDescriptor& file) {
  struct stat status {};
  return fstat(file.get(), &status) == 0 && status.st_nlink > 0;
}

[[noreturn]] void refuse_lockless(const std::filesystem::path& results) {
  refuse(
      "cannot lock {}: {}. Use -o to write to a file system with POSIX locks (Lustre: mounted with "
      "'flock' or 'localflock').",
      results.string(), std::strerror(errno));
}

std::string this_host() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

/// "PROCESS HOST COUNT", or "" if there is no file. Opening it anew makes NFS ask its server.
std::string read_pulse(const std::filesystem::path& lock) {
  std::ifstream file(lock);
  std::string pulse;
  std::getline(file, pulse);
  return pulse;
}

/// Only a process of this host can be known to have ended.
bool author_has_ended(const std::string& pulse) {
  std::string process;
  std::string host;
  std::istringstream(pulse) >> process >> host;
  // Unlike its folder, this link is gone while a killed process still waits to be reaped.
  return host == this_host() && access(("/proc/" + process + "/exe").c_str(), F_OK) != 0 &&
         errno == ENOENT;
}

bool changes_within(std::chrono::milliseconds time, const std::filesystem::path& lock,
                    const std::string& pulse) {
  const auto end = std::chrono::steady_clock::now() + time;
  while (std::chrono::steady_clock::now() < end) {
    std::this_thread::sleep_for(100ms);
    if (read_pulse(lock) != pulse) return true;
  }
  return false;
}

/// Of several jobs that try at once, on any nodes, one succeeds.
bool create_anew(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  return descriptor >= 0 && close(descriptor) == 0;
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
    own(results);
    pulse_ = start_ticking(pulse_period, [this] { write_pulse(); });
  }
  if (!set_lock(*file_, F_RDLCK)) refuse_lockless(results);
}

void ResultsLock::own(const std::filesystem::path& results) {
  bool is_new = create_anew(path_);
  for (const Stopwatch waiting; !try_kernel_lock(results); is_new = create_anew(path_)) {
    if (waiting.seconds() > seconds_for_ranks_to_die) refuse_second_job(results);
    std::this_thread::sleep_for(50ms);
  }
  const std::string found = read_pulse(path_);
  const bool may_be_held = !is_new && !author_has_ended(found);
  if (may_be_held && changes_within(silence_of_the_dead, path_, found)) refuse_second_job(results);
  const std::string mine = write_pulse();
  // Of several jobs that have waited out the silence together, the last to write goes on.
  if (may_be_held && changes_within(2 * pulse_period, path_, mine)) refuse_second_job(results);
}

bool ResultsLock::try_kernel_lock(const std::filesystem::path& results) {
  file_.emplace(path_, O_RDWR | O_CREAT);
  if (!set_lock(*file_, F_WRLCK)) {
    if (errno != EAGAIN && errno != EACCES) refuse_lockless(results);
    return false;
  }
  // The previous owner may have removed the file between our opening and locking it.
  return has_name(*file_);
}

std::string ResultsLock::write_pulse() {
  std::string pulse = fmt::format("{} {} {}", getpid(), this_host(), pulses_++);
  const std::string line = pulse + '\n';
  // On a full disk the kernel's lock must do.
  if (pwrite(file_->get(), line.data(), line.size(), 0) < 0) return read_pulse(path_);
  close(fcntl(file_->get(), F_DUPFD_CLOEXEC, 0));  // Closing makes NFS send what was written.
  return pulse;
}

ResultsLock::~ResultsLock() {
  pulse_ = {};
  // Letting go first means that of several ranks leaving at once, one finds itself the last.
  set_lock(*file_, F_UNLCK);
  if (set_lock(*file_, F_WRLCK) && has_name(*file_)) unlink(path_.c_str());
}

bool is_locked(const std::filesystem::path& results) {
  const std::filesystem::path path = lock_path(results);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  struct flock probe {
    .l_type = F_WRLCK, .l_whence = SEEK_SET
  };
  const bool locked = fcntl(descriptor, F_OFD_GETLK, &probe) == 0 && probe.l_type != F_UNLCK;
  close(descriptor);
  std::error_code gone;
  const auto written = std::filesystem::last_write_time(path, gone);
  return locked || (!gone && !author_has_ended(read_pulse(path)) &&
                    std::filesystem::file_time_type::clock::now() - written < silence_of_the_dead);
}

void refuse_second_job(const std::filesystem::path& results) {
  refuse("another job is writing {}. Wait for it or stop it, or write elsewhere with -o.",
         results.string());
}

}  // namespace abstrata
