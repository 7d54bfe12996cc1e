#include "results/progress.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.h"
#include "text/passage.h"
#include "text/wording.h"

namespace abstrata {
namespace {

void count_task(Tally& tally, const StoredTask& task) {
  ++tally.planned;
  tally.estimated_seconds += task.estimated_seconds;
  if (task.state == TaskState::failed) ++tally.failed;
  if (task.state != TaskState::done) return;
  ++tally.done;
  tally.estimated_seconds_done += task.estimated_seconds;
  tally.seconds_taken += task.seconds;
}

void record_failure(std::vector<Failure>& failures, const PooledEntry& pooled) {
  auto failure = std::ranges::find(failures, pooled.task().message, &Failure::message);
  if (failure == failures.end()) failure = failures.insert(failure, {pooled.task().message});
  failure->entries.push_back(*pooled.entry);
}

/// By estimated time, and 100 only when nothing is left.
size_t percent_done(const Tally& tally) {
  if (tally.complete()) return 100;
  if (tally.estimated_seconds <= 0) return 100 * tally.done / tally.planned;
  return static_cast<size_t>(
      std::min(99., 100 * tally.estimated_seconds_done / tally.estimated_seconds));
}

std::string progress_bar(const std::string& name, const Tally& tally) {
  constexpr size_t length = 40;
  const size_t percent = percent_done(tally);
  return fmt::format("{:<14} [{:.<{}}] {:3}%  {}/{}{}", name,
                     std::string(length * percent / 100, '#'), length, percent, tally.done,
                     tally.planned,
                     tally.failed > 0 ? fmt::format(", {} failed", tally.failed) : "");
}

}  // namespace

StudyProgress measure_progress(const Pool& pool) {
  StudyProgress progress{.running = pool.in_use()};
  std::set<Digest> counted_tasks;
  for (const PooledEntry& pooled : pool.entries()) {
    const StoredTask& task = pooled.task();
    // Files can share a task under different names, and only one of them have finished it.
    if (!counted_tasks.insert(task.digest.with(static_cast<uint64_t>(task.state))).second) continue;
    count_task(progress.total, task);
    count_task(progress.by_kind[pooled.entry->kind], task);
    if (task.state == TaskState::failed) record_failure(progress.failures, pooled);
  }
  return progress;
}

std::string describe(const StudyProgress& progress) {
  const Tally& total = progress.total;
  const std::string done = fmt::format("{} of {} done", total.done, counted(total.planned, "task"));
  if (total.complete()) {
    return fmt::format("{}, in {} of task time", done, format_duration(total.seconds_taken));
  }
  return fmt::format("{} ({}% of the work){}; {}", done, percent_done(total),
                     total.failed > 0 ? fmt::format(", {} failed", total.failed) : "",
                     progress.running ? "a job is running" : "run the study again to go on");
}

std::vector<std::string> progress_bars(const StudyProgress& progress) {
  std::vector<std::string> bars;
  bars.reserve(progress.by_kind.size() + 1);
  for (const auto& [kind, tally] : progress.by_kind) bars.push_back(progress_bar(kind, tally));
  bars.push_back(progress_bar("all", progress.total));
  return bars;
}

void print_failures(const StudyProgress& progress, std::ostream& out) {
  if (progress.failures.empty()) return;
  out << "\nFailed tasks, which the next run tries again\n";
  for (const auto& [message, entries] : progress.failures) {
    const std::string others =
        entries.size() > 1 ? fmt::format(" and {} more", entries.size() - 1) : "";
    print_paragraph(fmt::format("{}{}: {}", describe(entries.front()), others, message), 2, 2, out);
  }
}

}  // namespace abstrata
