#include "job/job.h"

#include <fcntl.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/stopwatch.h"
#include "core/text.h"
#include "job/resume.h"
#include "job/sharing.h"
#include "job/study_layout.h"
#include "job/task_runner.h"
#include "schedule/cpus.h"
#include "schedule/scheduler.h"
#include "store/locking/guard.h"
#include "store/locking/lock.h"
#include "system/log.h"
#include "system/memory.h"
#include "system/threads.h"

namespace abstrata {
namespace {

/// Prints a line now and then: often at first, once a minute in a long job's log.
class ProgressLog {
 public:
  void operator()(const TaskTally& tally, double seconds_left) {
    const double now = running_.seconds();
    if (now < next_line_) return;
    next_line_ = now + std::clamp(now / 10, 3.0, 60.0);
    log_line("[{}] {} of {} tasks done{}, about {} left", format_duration(now), tally.done,
             tally.total, tally.failed > 0 ? fmt::format(", {} failed", tally.failed) : "",
             format_duration(std::max(seconds_left, 1.0)));
  }

 private:
  Stopwatch running_;
  double next_line_ = 3;
};

/// Each rank reads some inputs itself, and a node with another copy of one must not go unnoticed.
void require_same_plan(const Ranks& ranks, const Plan& plan) {
  Digest digest;
  for (TaskId task = 0; task < plan.tasks().size(); ++task) digest = digest.with(plan.digest(task));
  const std::vector<std::string> digests = ranks.gather(digest.hex());
  const auto odd = std::ranges::find_if(digests, [&](auto& other) { return other != digests[0]; });
  if (odd != digests.end()) {
    refuse(
        "rank {} sees another study, other data or another release than rank 0. Keep them on a "
        "file system that all nodes share.",
        odd - digests.begin());
  }
}

/// Each rank on a node holds the inputs, and they may run the largest tasks side by side.
void require_memory_for_tasks(const Plan& plan, size_t ranks) {
  if (plan.tasks().empty()) return;
  const auto bytes_of = [](const Task& task) { return task.cost.bytes; };
  const Task& largest = *std::ranges::max_element(plan.tasks(), {}, bytes_of);
  require_memory(peak_memory() + largest.cost.bytes,
                 "the task '" + describe({largest.kind, largest.place}) + "'",
                 "Use fewer columns or rows, or ask for more memory.", 1);
  std::vector<double> bytes(plan.tasks().size());
  std::ranges::transform(plan.tasks(), bytes.begin(), bytes_of);
  std::ranges::sort(bytes, std::greater());
  bytes.resize(ranks);
  const double mean = std::reduce(bytes.begin(), bytes.end()) / static_cast<double>(ranks);
  require_memory(peak_memory() + mean, "the study", "Ask for more memory.", ranks);
}

ExitCode conclude_stopped(const std::string& when, const JobOptions& options) {
  log_line("Stopped {}.{}", when, options.scratch ? "" : " Run the same command again to go on.");
  return exit_can_resume;
}

ExitCode conclude(const TaskTally& tally, double seconds, const JobOptions& options) {
  const std::string file = options.results.string();
  if (tally.done == tally.total) {
    if (!options.quiet) {
      log_line("All {} tasks done after {}. To see the results: abstrata-summary {}", tally.total,
               format_duration(seconds), file);
    }
    return exit_done;
  }
  if (tally.done + tally.failed + tally.blocked < tally.total) {
    return conclude_stopped(fmt::format("with {} of {} tasks done", tally.done, tally.total),
                            options);
  }
  log_line("Of {} tasks, {} failed and {} needed those.{}", tally.total, tally.failed,
           tally.blocked, options.scratch ? "" : " The next run tries them again.");
  return exit_failed;
}

/// The task graph, with what the results file already holds marked as done. For rank 0. It is
/// empty if a stop signal came first.
std::vector<GraphTask> prepare_graph(const Plan& plan, const ResultsLayout& layout,
                                     const CheckpointFolder& checkpoints,
                                     const JobOptions& options) {
  std::vector<GraphTask> graph = graph_of(plan);
  for (TaskId task = 0; task < graph.size(); ++task) {
    if (const auto saved = checkpoints.load(plan.digest(task))) {
      graph[task].seconds = std::max(graph[task].seconds - saved->seconds, 0.0);
    }
  }
  try {
    const std::vector<bool> done = prepare_results(options.results, layout, options.may_discard);
    for (TaskId task = 0; task < graph.size(); ++task) graph[task].done = done[task];
  } catch (const Stopped&) {
    return {};
  }
  return graph;
}

void announce(const Ranks& ranks, const std::vector<GraphTask>& graph, const JobOptions& options) {
  const auto done = static_cast<size_t>(std::ranges::count_if(graph, &GraphTask::done));
  log_line("{}: {} tasks, {} to do, on {} ranks x {} threads", options.results.string(),
           graph.size(), graph.size() - done, ranks.size(), thread_count());
}

}  // namespace

ExitCode run_job(const Ranks& ranks, const StudyFile& file, const JobOptions& options) {
  const Stopwatch running;
  const size_t fair_threads = share_cpus(ranks);
  set_thread_count(options.threads.value_or(fair_threads));

  std::vector<SharedInput> inputs;
  ranks.together([&] {
    if (ranks.is_root()) inputs = read_shared_inputs(file, options.data_directory);
  });
  share_inputs(ranks, inputs);

  std::optional<Study> study;
  ResultsLayout layout;
  ranks.together([&] {
    const EveryRankAlike reading(ranks.count_on_host());
    study = plan_study(file, options.data_directory, std::move(inputs));
    require_memory_for_tasks(study->plan, ranks.count_on_host());
    layout = layout_of(file, *study);
  });
  require_same_plan(ranks, study->plan);

  const CheckpointFolder checkpoints(options.results);
  std::optional<ResultsLock> lock;
  std::vector<GraphTask> graph;
  ranks.together([&] {
    if (!ranks.is_root()) return;
    for (const std::string& note : study->notes) log_line("{}", note);
    lock.emplace(options.results, ResultsLock::Role::first);
    graph = prepare_graph(study->plan, layout, checkpoints, options);
    if (!options.quiet && !graph.empty()) announce(ranks, graph, options);
  });

  TaskTally tally{.total = graph.size(), .done = graph.size()};
  // A finished study is not opened for writing, so it may be read-only.
  const bool has_work = !std::ranges::all_of(graph, &GraphTask::done);
  std::optional<ResultsGuard> guard;
  if (!ranks.broadcast(has_work ? "work" : "").empty()) {
    std::optional<FileDescriptor> results;
    ranks.together([&] {
      if (!ranks.is_root()) lock.emplace(options.results, ResultsLock::Role::joining);
      if (ranks.is_root()) guard.emplace(options.results);
      results.emplace(options.results, O_RDWR);
    });
    ResultsWriter writer(*results, layout);
    const TaskRunner runner{study->plan, writer, checkpoints,
                            options.scratch ? INFINITY : options.checkpoint_seconds};
    const Work work{thread_count(), [&](TaskId task) { return runner.compute(task); },
                    [&](std::span<const TaskId> tasks) { return runner.commit(tasks); }};
    release_threads();
    tally = run_graph(ranks, graph, work, ProgressLog());
    if (guard) guard->save_foreign_changes();
  }
  if (!ranks.is_root()) return exit_done;
  if (graph.empty()) return conclude_stopped("before any task began", options);
  if (guard) guard->confirm(tally.done);
  if (tally.done == tally.total) checkpoints.clear(layout.index.tasks);
  return conclude(tally, running.seconds(), options);
}

}  // namespace abstrata
