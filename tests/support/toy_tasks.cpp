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
  static constexpr auto table = "toy";
  void declare(Keys& keys) {
    keys.add("steps", steps, "stirs of the words", {.implied = 1});
    keys.add("words", words, "how many", {.implied = 8});
    keys.add("step_seconds", step_seconds, "spent asleep", {.effect = Effect::coverage});
    keys.add("trap", trap, "a task fails while the file TRAP-CHAIN-LINK or TRAP-rank-RANK exists",
             {.effect = Effect::location});
    keys.add("bytes", bytes, "of memory that a task claims", {.effect = Effect::coverage});
    keys.add("links", links, "tasks in a chain", {.effect = Effect::coverage});
  }

  int64_t steps = 1;
  size_t words = 8;
  double step_seconds = 0;
  std::string trap = "trap";
  double bytes = 0;
  int64_t links = 1;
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
  const auto options = read_keys<ToyOptions>(study.settings.table("toy"));
  for (const int64_t seed : study.seeds) {
    std::vector<TaskId> needs;
    for (int64_t link = 1; link <= options.links; ++link) {
      Task task{"toy",
                {"toy", "base", seed, link, 1},
                fmt::format("/toy/{}/{}", seed, link),
                Definition("toy", 1),
                needs};
      task.definition.with(definition_of(options)).with("seed", seed).with("link", link);
      task.capacity = {3, {{"words", {Element::int64, {options.words}}}}};
      task.cost.seconds = static_cast<double>(options.steps) * options.step_seconds;
      task.cost.bytes = options.bytes;
      task.run = [options, place = task.place, needs](const TaskContext& context) {
        return run_toy(options, place, needs, context);
      };
      needs = {study.plan.add(std::move(task))};
    }
  }
}

const Registered<Planner> toy_planner([] { return Planner{Stage::rest, "toy", plan_toys}; });

}  // namespace
}  // namespace abstrata
