#include "job/dry_run.h"

#include <sys/resource.h>

#include <algorithm>
#include <map>

#include "core/text.h"
#include "job/resume.h"
#include "job/study_layout.h"
#include "system/log.h"
#include "system/threads.h"

namespace abstrata {
namespace {

/// Scales the estimates by their trials. Returns the seconds that slow convergence could add.
double calibrate(std::vector<GraphTask>& graph, const Plan& plan) {
  set_thread_count(1);
  std::map<std::string, double> ratios;
  double extra_seconds = 0;
  for (TaskId id = 0; id < graph.size(); ++id) {
    const Cost& cost = plan.tasks()[id].cost;
    if (graph[id].done || !cost.trial) continue;
    if (!ratios.contains(cost.trial_name)) ratios[cost.trial_name] = cost.trial();
    graph[id].seconds *= ratios[cost.trial_name];
    extra_seconds += cost.extra_seconds * ratios[cost.trial_name];
  }
  return extra_seconds;
}

/// The most ranks that would be busy for at least 70% of the job.
size_t worthwhile_ranks(const std::vector<GraphTask>& graph, double work) {
  constexpr double least_use = 0.7;
  size_t worthwhile = 1;
  size_t too_many = graph.size() + 1;
  while (too_many - worthwhile > 1) {
    const size_t ranks = (worthwhile + too_many) / 2;
    const double available = static_cast<double>(ranks) * simulate_schedule(graph, ranks);
    (work > least_use * available ? worthwhile : too_many) = ranks;
  }
  return worthwhile;
}

std::string table_of_kinds(const std::vector<GraphTask>& graph, const Plan& plan) {
  struct Sum {
    size_t tasks = 0;
    size_t to_do = 0;
    double seconds = 0;
  };
  std::map<std::string, Sum> by_kind;
  Sum all;
  for (TaskId id = 0; id < graph.size(); ++id) {
    for (Sum* sum : {&by_kind[plan.tasks()[id].kind], &all}) {
      ++sum->tasks;
      sum->to_do += graph[id].done ? 0 : 1;
      sum->seconds += graph[id].done ? 0 : graph[id].seconds;
    }
  }
  const auto line = [](const std::string& kind, const Sum& sum) {
    return fmt::format("{:<14}{:>8}{:>8}{:>16}\n", kind, sum.tasks, sum.to_do,
                       format_duration(sum.seconds));
  };
  std::string table =
      fmt::format("{:<14}{:>8}{:>8}{:>16}\n", "kind", "tasks", "to do", "core time");
  for (const auto& [kind, sum] : by_kind) table += line(kind, sum);
  return table + line("all", all);
}

double peak_memory_so_far() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

}  // namespace

std::string describe_job(const StudyFile& file, const JobOptions& options) {
  const Study study = plan_study(file, options.data_directory);
  const ResultsLayout layout = layout_of(file, study);
  for (const std::string& note : study.notes) log_line("{}", note);
  double task_bytes = 0;
  for (const Task& task : study.plan.tasks()) task_bytes = std::max(task_bytes, task.cost.bytes);
  const double rank_bytes = peak_memory_so_far() + task_bytes;

  std::vector<GraphTask> graph = graph_of(study.plan);
  if (const auto earlier = open_earlier_results(options.results, layout, options.may_discard)) {
    for (TaskId id = 0; id < graph.size(); ++id) {
      graph[id].done = earlier->changes.finished_as[id].has_value();
    }
  }
  const double extra_seconds = calibrate(graph, study.plan);
  const TaskQueue queue(graph);
  const std::string at_worst = extra_seconds == 0
                                   ? ""
                                   : fmt::format("; up to {:.3g} if fits converge slowly",
                                                 (queue.work_left() + extra_seconds) / 3600);
  const size_t ranks = worthwhile_ranks(graph, queue.work_left());
  return fmt::format(
      "{}\n"
      "Core-hours:     {:.3g}, on cores like this one{}\n"
      "Longest chain:  {}, on one thread\n"
      "Ranks:          up to {} are worth asking for; they would take {}\n"
      "Memory:         up to {} a rank\n"
      "Results file:   {}, about {}\n",
      table_of_kinds(graph, study.plan), queue.work_left() / 3600, at_worst,
      format_duration(queue.longest_chain()), ranks,
      format_duration(simulate_schedule(graph, ranks)), format_bytes(rank_bytes),
      options.results.string(), format_bytes(file_bytes(layout)));
}

}  // namespace abstrata
