#include "quantities/quantity.h"

#include <algorithm>
#include <array>
#include <map>

namespace abstrata {
namespace {

constexpr std::string_view any_epoch = "EPOCH";

struct Declarations {
  std::vector<Quantity> quantities;
  std::vector<std::pair<std::string, std::string>> arrays;
};

Declarations& declarations() {
  static Declarations all;
  return all;
}

}  // namespace

std::string_view unit_name(Unit unit) {
  constexpr std::array names{"", "", "", "bits", "bits", "nats", "", "standard errors"};
  return names.at(static_cast<size_t>(unit));
}

Quantity Quantity::in(std::string_view epoch) const {
  Quantity one = *this;
  one.name.replace(name.rfind(any_epoch), any_epoch.size(), epoch);
  return one;
}

std::string_view Quantity::epoch_in(std::string_view stored) const {
  if (!name.ends_with(any_epoch)) return {};
  const auto stem = std::string_view(name).substr(0, name.size() - any_epoch.size());
  return stored.starts_with(stem) ? stored.substr(stem.size()) : std::string_view{};
}

Quantity Kind::scalar(std::string stored, std::string label, Unit unit, Traits traits) const {
  if (traits.remedy.empty()) traits.remedy = remedy;
  declarations().quantities.push_back(
      {name, std::move(stored), std::move(label), unit, std::move(traits)});
  return declarations().quantities.back();
}

void Kind::declare_array(const std::string& stored) const {
  declarations().arrays.emplace_back(name, stored);
}

size_t Kind::scalars(size_t items) const {
  size_t count = 0;
  for (const Quantity& quantity : declared_quantities()) {
    if (quantity.kind == name) count += quantity.traits.itemised ? items : 1;
  }
  return count;
}

const Quantity& quantity_named(const std::string& stored) {
  thread_local std::map<std::string, Quantity> looked_up;
  const auto [found, is_new] = looked_up.try_emplace(stored);
  if (!is_new) return found->second;
  const auto declared = std::ranges::find_if(declared_quantities(), [&](const Quantity& quantity) {
    return quantity.name == stored || !quantity.epoch_in(stored).empty();
  });
  found->second = declared == declared_quantities().end()
                      ? Quantity{.kind = stored.substr(0, stored.find('.')), .label = stored}
                      : *declared;
  found->second.name = stored;
  return found->second;
}

const std::vector<Quantity>& declared_quantities() { return declarations().quantities; }

const std::vector<std::pair<std::string, std::string>>& declared_arrays() {
  return declarations().arrays;
}

}  // namespace abstrata
