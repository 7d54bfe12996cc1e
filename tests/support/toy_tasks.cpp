// Tasks with no physics, for testing the scheduler and the store: chains in which each link stirs
// the words of the one before. They are linked into a copy of the program, abstrata-toy.

#include <fmt/format.h>

#include <thread>

#include "core/error.h"
#include "plan/study.h"
#include "schedule/ranks.h"

namespace abstrata {
namespace {

struct ToyOptions {
  int64_t steps = 0;
  double step_seconds = 0;  ///< Spent asleep.
  size_t words = 0;
  std::string trap;  ///< A task fails while the file `trap`-CHAIN-LINK or `trap`-rank-RANK exists.
};

Outputs run_toy(const ToyOptions& options, const Place& place, const std::vector<TaskId>& needs,
                const TaskContext& context) {
  for (const std::string& trap : {fmt::format("{}-{}-{}", options.trap, place.seed, place.layer),
                                  fmt::format("{}-rank-{}", options.trap, launched_rank())}) {
    if (std::filesystem::exists(trap)) fail("caught in {}", trap);
  }
  std::vector<int64_t> words(options.words);
  if (!needs.empty()) words = context.read(needs[0], "words").vector<int64_t>();
  Random random(context.key);
  int64_t step = 0;
  const auto tracked = context.checkpoint.track("toy", step, random, words);
  const int64_t first_step = step;
  while (step < options.steps) {
    for (int64_t& word : words) word ^= static_cast<int64_t>(random.bits());
    std::this_thread::sleep_for(std::chrono::duration<double>(options.step_seconds));
    ++step;
    context.checkpoint.reach();
  }
  return {{{"toy.value", random.uniform()},
           {"run.rank", static_cast<double>(launched_rank())},
           {"run.first_step", static_cast<double>(first_step)}},
          {{"words", Array(words)}}};
}

void plan_toys(Study& study) {
  if (!study.settings.has("toy")) return;
  const Settings defining = study.settings.table("toy");
  const Settings other = study.settings.table("toy");
  const ToyOptions options{defining.integer("steps", 1), other.real("step_seconds", 0),
                           static_cast<size_t>(defining.integer("words", 8)),
                           other.text("trap", "trap")};
  const int64_t links = other.integer("links", 1);
  for (const int64_t seed : study.seeds) {
    std::vector<TaskId> needs;
    for (int64_t link = 1; link <= links; ++link) {
      Task task{"toy",
                {"toy", "base", seed, link, 1},
                fmt::format("/toy/{}/{}", seed, link),
                Definition("toy", 1),
                needs};
      task.definition.with(defining.definition()).with("seed", seed).with("link", link);
      task.capacity = {3, {{"words", {Element::int64, {options.words}}}}};
      task.cost.seconds = static_cast<double>(options.steps) * options.step_seconds;
      task.run = [options, place = task.place, needs](const TaskContext& context) {
        return run_toy(options, place, needs, context);
      };
      needs = {study.plan.add(std::move(task))};
    }
  }
}

const Planner toy_planner(Stage::other, "toy", plan_toys);

}  // namespace
}  // namespace abstrata
