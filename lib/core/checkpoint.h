#pragma once

#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "core/archive.h"

namespace abstrata {

/// Unwinds a task whose state is saved, after a request to stop.
struct Stopped : std::exception {
  const char* what() const noexcept override { return "stopped on request"; }
};

/// Lets a long computation be stopped and resumed with the same bits:
///
///     size_t step = 0;
///     const auto tracked = checkpoint.track("fit", step, model, random);
///     while (step < steps) {
///       advance(model, random);
///       ++step;
///       checkpoint.reach();
///     }
///
/// Stages nest: an outer one tracks which stage is running and the results so far. Use it from one
/// thread. This base class never saves or stops.
class Checkpoint {
 public:
  struct Part {
    std::string name;
    std::vector<std::byte> bytes;
    void serialise(auto& archive) { archive(name, bytes); }
  };

  /// Keeps values in the checkpoint for as long as it lives.
  class Tracked {
   public:
    explicit Tracked(Checkpoint& owner) : owner_(owner) {}
    Tracked(const Tracked&) = delete;
    Tracked& operator=(const Tracked&) = delete;
    ~Tracked() { owner_.tracked_.pop_back(); }

   private:
    Checkpoint& owner_;
  };

  /// `saved` is what an earlier run passed to `save`.
  explicit Checkpoint(std::vector<Part> saved = {}) : saved_(std::move(saved)) {}
  virtual ~Checkpoint() = default;

  /// Sets `values` to their saved state, if there is one under `name`, and includes them in saves.
  [[nodiscard]] Tracked track(const std::string& name, auto&... values) {
    add(name, [&values...](Archive& archive) { archive(values...); });
    return Tracked(*this);
  }

  /// Marks a point from which the tracked values suffice to go on. Saves if that is due, and throws
  /// `Stopped` if asked to stop. It costs a clock reading: call it at least every 0.1 s.
  void reach();

  /// For work that is done again after a stop, and so has no progress to save: stops if asked to.
  void heed_stop() {
    if (asked_to_stop()) reach();
  }

 protected:
  enum class Due { nothing, save, stop };
  virtual bool asked_to_stop() const { return false; }
  virtual Due due() { return Due::nothing; }
  virtual void save(std::vector<Part>& /*parts*/) {}

 private:
  using Transfer = std::function<void(Archive&)>;
  void add(const std::string& name, Transfer transfer);

  std::vector<Part> saved_;
  std::vector<std::pair<std::string, Transfer>> tracked_;
};

}  // namespace abstrata
