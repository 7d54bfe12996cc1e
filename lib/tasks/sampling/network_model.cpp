// Networks, for `abstrata sample`.

#include "analysis/resemblance/resemblance.h"
#include "core/error.h"
#include "network/likelihood.h"
#include "system/memory.h"
#include "tasks/networks/stored_stack.h"
#include "tasks/sampling/generative_model.h"
#include "tasks/sampling/stored_layers.h"

namespace abstrata {
namespace {

std::string how_drawn(const Equilibrium& top, const GenerationOptions& options) {
  if (options.start != ChainStart::model) {
    return fmt::format(
        "Drawn out of equilibrium, by {} Gibbs steps from {}. These rows do not show what weight "
        "the model gives to each kind of row.",
        options.steps, options.start == ChainStart::data ? "the data" : "coin flips");
  }
  if (top.exact) return "Drawn exactly, by enumerating one side of the top RBM.";
  return fmt::format(
      "Drawn by tempering, in {} steps. {}: independent runs {} {:.2f} nats in ln Z.{}",
      options.steps, top.mixed() ? "It has mixed" : "It has NOT mixed",
      top.mixed() ? "agree to" : "differ by", top.disagreement,
      top.mixed() ? "" : " Raise --steps or --count.");
}

class NetworkModel : public GenerativeModel {
 public:
  NetworkModel(const Results& results, const Entry& top) : stack_(stored_rbms(results, top)) {
    const std::vector<Entry> layers = stack_up_to(results, top);
    const Place& below = layers.size() > 1 ? layers[layers.size() - 2].place : top.place;
    top_input_ = stored_states(results, below, top.place.layer - 1);
    if (top_input_.rows() == 0)
      refuse("the rows that the network was trained on are not stored yet. Resume the study.");
  }

  int64_t layer() const override { return 0; }

  ModelDraw draw(const GenerationOptions& options, RandomKey key) const override {
    size_t widest = 0;
    for (const Rbm& rbm : stack_) widest = std::max({widest, rbm.inputs(), rbm.units()});
    require_memory(options.count * (4.0 * widest + 256), "generating", "Lower --count.");
    Checkpoint never;
    Generated rows = generate(stack_, top_input_, options, key, never);
    std::vector notes{how_drawn(rows.top, options)};
    if (options.start == ChainStart::model &&
        compare_with_data(rows.top.visible, top_input_, key.with("compare")).collapsed()) {
      notes.push_back(fmt::format(
          "The model {} COLLAPSED: its top RBM keeps to a small part of its input. CD often does "
          "that. Train with method = \"tempered\", or try --start noise.",
          rows.top.missed_data() ? "may have" : "has"));
    }
    return {std::move(rows.bits), std::move(rows.shades), notes};
  }

  std::optional<double> mean_score(const BitMatrix& rows) const override {
    if (stack_.size() > 1) return std::nullopt;
    Checkpoint never;
    return mean_log_weight(stack_.front(), rows, never);
  }

 private:
  std::vector<Rbm> stack_;
  BitMatrix top_input_;
};

const Registered<ModelKind> network_model([] {
  return ModelKind{
      "network",
      [](const Entry& entry) { return entry.kind == "train" || entry.kind == "plasticity"; },
      [](const Results& results,
         std::span<const Entry> layers) -> std::unique_ptr<GenerativeModel> {
        return std::make_unique<NetworkModel>(results, layers.back());
      }};
});

}  // namespace
}  // namespace abstrata
