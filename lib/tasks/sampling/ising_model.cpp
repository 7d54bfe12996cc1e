// Maximum-entropy fits, for `abstrata sample`.

#include "analysis/ising/draws.h"
#include "core/error.h"
#include "system/log.h"
#include "system/memory.h"
#include "tasks/analyses/ising.h"
#include "tasks/sampling/generative_model.h"
#include "tasks/sampling/stored_layers.h"

namespace abstrata {
namespace {

class StoredIsingModel : public GenerativeModel {
 public:
  StoredIsingModel(const Results& results, const Entry& entry) : layer_(entry.place.layer) {
    require_finished(results, entry);
    fit_ = ising_fit_from_arrays(
        [&](const std::string& name) { return results.array(entry.task, name); });
    if (!fit_.check.converged()) log_line("This fit did NOT converge. Raise ising.budget.");
  }

  int64_t layer() const override { return layer_; }

  ModelDraw draw(const GenerationOptions& options, RandomKey key) const override {
    if (options.start != ChainStart::model) {
      refuse("an Ising model is always drawn in equilibrium. Leave out --start and --from-data.");
    }
    require_memory(options.count * (2.0 * fit_.model.units() + 64), "generating", "Lower --count.");
    return {draw_ising(fit_, options.count, key)};
  }

  std::optional<double> mean_score(const BitMatrix& rows) const override {
    return mean_exponent(fit_.model, rows);
  }

  std::vector<double> log_probabilities(const BitMatrix& rows) const override {
    std::vector<double> values = exponents_of(fit_.model, rows);
    for (double& value : values) value -= fit_.check.log_z.value;
    return values;
  }

 private:
  int64_t layer_;
  IsingFit fit_;
};

std::unique_ptr<GenerativeModel> open_ising_model(const Results& results,
                                                  std::span<const Entry> layers) {
  return std::make_unique<StoredIsingModel>(results, layers.back());
}

const Registered<ModelKind> pairwise_model([] {
  return ModelKind{"ising", [](const Entry& entry) { return entry.group.ends_with("/ising_fit"); },
                   open_ising_model};
});

const Registered<ModelKind> k_pairwise_model([] {
  return ModelKind{"k-pairwise",
                   [](const Entry& entry) { return entry.group.ends_with("/k_pairwise_fit"); },
                   open_ising_model};
});

}  // namespace
}  // namespace abstrata
