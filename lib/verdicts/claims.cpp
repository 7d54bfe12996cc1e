#include "verdicts/claims.h"

#include <algorithm>
#include <numbers>

#include "analysis/breadth.h"
#include "quantities/breadth.h"
#include "quantities/controls.h"
#include "quantities/hfm.h"
#include "quantities/ising.h"
#include "quantities/models.h"
#include "quantities/plasticity.h"
#include "quantities/relations.h"
#include "quantities/variants.h"

namespace abstrata {
namespace {

constexpr int falls = -1;
constexpr int grows = 1;

LayerMeasure over_width(const Quantity& quantity) {
  return {.quantity = quantity, .per_unit = true};
}

LayerMeasure distance_of(const Quantity& quantity, double origin) {
  return {.quantity = quantity, .distance_from = origin};
}

/// The results of one data set in one variant, on which claims are tried.
struct Subject {
  const Measurements& measurements;
  const RecordedStudy& study;
  std::string data;
  std::string variant;

  Profiles read(const LayerMeasure& measure) const { return read_of(data, measure); }
  Profiles read_of(const std::string& other, const LayerMeasure& measure) const {
    return read_profiles(measurements, other, variant, measure);
  }
  Profiles read_in(Control control, const LayerMeasure& measure) const {
    return read_profiles(measurements, data, VariantName{variant, control}.text(), measure);
  }
  Verdict on(Claim claim, std::string against = "") const {
    return {
        .claim = std::move(claim), .data = data, .against = std::move(against), .variant = variant};
  }
};

LayerMeasure between_bounds(const models::Distances& model) {
  return {.quantity = model.kl_lower, .upper = model.kl_upper, .per_unit = true};
}

/// Adds a control that the study need not have.
void add_if_measured(std::vector<Evidence>& controls, Evidence control) {
  if (!control.profiles.empty()) controls.push_back(std::move(control));
}

Claim by_counting(Claim claim) {
  claim.caveat = "Verdicts that rest on counted states are blind to wide layers: run \"models\".";
  return claim;
}

/// Weighs a trend in the distance from a family of models, against the nulls that the study has.
Verdict weigh_distance(const Subject& subject, const Claim& claim, const models::Distances& model,
                       int sign, std::vector<Evidence> controls,
                       const std::vector<Evidence>& in_paper) {
  const LayerMeasure estimate = over_width(model.kl_lower);
  Evidence measure{model.kl_lower.name + "/n", subject.read(between_bounds(model)), sign};
  const Profiles tiled = subject.read_in(Control::tiled, estimate);
  const Profiles equal = at_equal_widths(measure.profiles, tiled);
  if (subject.read({model.kl_upper}).empty()) {
    // With no upper bound, only the null says how much more the estimate misses in a wider layer.
    measure.other_reading = equal;
  } else if (!tiled.empty()) {
    controls.push_back({"at equal widths", equal, sign});
  }
  for (const auto& [control, name] : {std::pair(Control::untrained, "less an untrained network"),
                                      {Control::pairwise, "less samples of the Ising fit"}}) {
    add_if_measured(controls,
                    {name, subtract(measure.profiles, subject.read_in(control, estimate)), sign});
  }
  return weigh(subject.on(claim), measure, controls, in_paper);
}

std::vector<Verdict> judge_approach(const Subject& subject) {
  const Claim claim{"1", "Layers approach the HFM with depth"};
  const Evidence counted{"hfm.kl/n", subject.read(over_width(hfm::kl)), falls};
  const Profiles shuffled = subject.read(over_width(hfm::kl_shuffled));
  const auto gain = [&](const Quantity& independent, const Quantity& model) {
    return Evidence{"held-out gain over independent units",
                    subject.read({.quantity = independent, .less = model, .per_unit = true}),
                    grows};
  };
  const Profiles bounded = subject.read(over_width(models::hfm.kl_lower));
  if (bounded.empty()) {
    return {weigh(subject.on(by_counting(claim)), counted,
                  {{"less shuffled", subtract(counted.profiles, shuffled), falls},
                   gain(hfm::independent_held_out, hfm::held_out)})};
  }
  std::vector<Evidence> controls;
  add_if_measured(controls, {"less shuffled", subtract(bounded, shuffled), falls});
  controls.push_back(gain(models::independent.held_out, models::hfm.held_out));
  return {weigh_distance(subject, claim, models::hfm, falls, controls, {counted})};
}

std::vector<Verdict> judge_criticality(const Subject& subject) {
  const Profiles delta = subject.read(distance_of(hfm::delta_g, 0));
  const Profiles shuffled = subject.read(distance_of(hfm::delta_g_shuffled, 0));
  return {weigh(subject.on({"1b", "g approaches ln 2"}), {"|hfm.delta_g|", delta, falls},
                {{"less shuffled", subtract(delta, shuffled), falls},
                 {"|g - ln 2|", subject.read(distance_of(hfm::g, std::numbers::ln2)), falls}})};
}

/// The `breadth.kl` of a step's two data sets at the greatest row count at which both have it.
Measurements at_equal_rows(const Subject& subject, const BreadthStep& step) {
  Measurements equal{.unfinished = subject.measurements.unfinished};
  std::map<std::string, std::set<std::string>> row_counts;
  for (const auto& [place, scalars] : subject.measurements.scalars) {
    if (place.data != step.narrow && place.data != step.wide) continue;
    for (const Scalar& scalar : scalars) {
      if (scalar.quantity != breadth::kl.name) continue;
      row_counts[place.data].insert(scalar.item);
      equal.scalars[place].push_back(scalar);
    }
  }
  std::string rows;
  for (const std::string& count : row_counts[step.narrow]) {
    const bool is_greater = std::pair(count.size(), count) > std::pair(rows.size(), rows);
    if (is_greater && row_counts[step.wide].contains(count)) rows = count;
  }
  for (auto& [place, scalars] : equal.scalars) {
    std::erase_if(scalars, [&](const Scalar& scalar) { return scalar.item != rows; });
  }
  return equal;
}

Verdict judge_breadth_step(const Subject& subject, const BreadthStep& step) {
  const auto change = [&](const Measurements& from, const LayerMeasure& measure) {
    return subtract_deepest(read_profiles(from, step.wide, subject.variant, measure),
                            read_profiles(from, step.narrow, subject.variant, measure),
                            breadth_layers);
  };
  const Verdict verdict =
      subject.on({"2", "Wider data lies closer to the HFM", Reduction::mean}, step.narrow);
  const Evidence counted{"hfm.kl/n", change(subject.measurements, over_width(hfm::kl)), falls};
  const Profiles shuffled = change(subject.measurements, over_width(hfm::kl_shuffled));
  if (change(subject.measurements, {models::hfm.kl_upper}).empty()) {
    return weigh(verdict, counted,
                 {{"less shuffled", subtract(counted.profiles, shuffled), falls},
                  {"at equal row counts",
                   change(at_equal_rows(subject, step), over_width(breadth::kl)), falls}});
  }
  // Bounds hold at any number of rows, so they need no control for that.
  const Profiles bounded = change(subject.measurements, between_bounds(models::hfm));
  std::vector<Evidence> controls;
  add_if_measured(controls, {"less shuffled", subtract(bounded, shuffled), falls});
  return weigh(verdict, {"hfm.kl_lower/n", bounded, falls}, controls, {counted});
}

std::vector<Verdict> judge_breadth(const Subject& subject) {
  const auto parts_of = [&](const std::string& name) {
    return subject.study.texts({"data", name, "union"});
  };
  std::vector<Verdict> verdicts;
  for (const BreadthStep& step :
       breadth_steps(subject.study.texts({"analysis", "breadth"}), parts_of)) {
    if (step.wide == subject.data) verdicts.push_back(judge_breadth_step(subject, step));
  }
  return verdicts;
}

std::vector<Verdict> judge_pairwiseness(const Subject& subject) {
  const Claim claim{"3", "Deep layers are less pairwise"};
  const std::vector<Evidence> in_paper{
      {"ising.kl/n", subject.read(over_width(ising::kl)), grows},
      {"ising.kl_shared/n", subject.read(over_width(ising::kl_shared)), grows}};
  if (!subject.read({models::ising.kl_lower}).empty()) {
    return {weigh_distance(subject, claim, models::ising, grows,
                           {{"the pairwise model's share of the structure",
                             subject.read({models::ising_shares.share_upper}), falls}},
                           in_paper)};
  }
  // Up to 10 units the subset is the whole layer. That checks nothing, and lets blocks of parity
  // bits that are the same at every width seem to grow less pairwise.
  const Profiles subsets = subject.read({.quantity = ising::subset_kl, .least_width = 11});
  return {weigh(subject.on(by_counting(claim)),
                {"ising.excess/n", subject.read(over_width(ising::excess)), grows},
                {{ising::subset_kl.name, subsets, grows}}, in_paper)};
}

std::vector<Verdict> judge_plasticity(const Subject& subject) {
  const DataName name = DataName::parse(subject.data);
  if (name.is_control()) return {};
  const std::string same = name.control().text();
  const Profiles rms = subject.read({plasticity::rms});
  const Profiles relative = subject.read({plasticity::relative});
  std::vector<Evidence> controls{
      {"less " + same, subtract(rms, subject.read_of(same, {plasticity::rms})), grows},
      {plasticity::relative.name, relative, grows}};
  add_if_measured(controls,
                  {"over the distance between seeds",
                   over_mean(relative, subject.read_of(name.first, {unrelated::relative})), grows});
  add_if_measured(controls, {"with the lower layers frozen",
                             subject.read_in(Control::frozen, {plasticity::rms}), grows});
  return {weigh(subject.on({"4", "Plasticity grows with depth"}),
                {plasticity::rms.name, rms, grows}, controls)};
}

std::vector<Verdict> judge_invariances(const Subject& subject) {
  const Evidence k{hfm::k.name, subject.read({hfm::k}), falls};
  return {weigh(subject.on({"5", "Invariances fall with depth"}), k,
                {{"less shuffled", subtract(k.profiles, subject.read({hfm::k_shuffled})), falls},
                 {"hfm.k/n", subject.read(over_width(hfm::k)), falls}},
                {k, {hfm::k_stored.name, subject.read({hfm::k_stored}), falls}})};
}

bool is_augmented(const RecordedStudy& study, const std::string& data) {
  const std::vector<std::string> keys = study.names({"data", data, "augment"});
  return std::ranges::any_of(keys, [&](const std::string& key) {
    return study.texts({"data", data, "augment", key}) != std::vector<std::string>{"0"};
  });
}

/// The plain data set with the same source and the same labels or, failing that, all labels.
std::string source_data_of(const RecordedStudy& study, const std::string& augmented) {
  const auto setting = [&](const std::string& data, const char* key) {
    const std::vector<std::string> values = study.texts({"data", data, key});
    return std::set(values.begin(), values.end());
  };
  std::string whole;
  for (const std::string& data : study.names({"data"})) {
    if (is_augmented(study, data) || setting(data, "source") != setting(augmented, "source") ||
        setting(data, "union") != setting(augmented, "union")) {
      continue;
    }
    if (setting(data, "labels") == setting(augmented, "labels")) return data;
    if (whole.empty() && setting(data, "labels").empty()) whole = data;
  }
  return whole;
}

std::vector<Verdict> judge_augmentation(const Subject& subject) {
  if (!is_augmented(subject.study, subject.data)) return {};
  const std::string source = source_data_of(subject.study, subject.data);
  const Profiles excess = subtract(subject.read({hfm::k}), subject.read_of(source, {hfm::k}));
  return {weigh(subject.on({"5b", "Invariances fall more slowly for augmented data"}, source),
                {"the difference in hfm.k", excess, grows}, {})};
}

}  // namespace

std::vector<Verdict> judge_claims(const Measurements& measurements, const RecordedStudy& study) {
  std::set<std::pair<std::string, std::string>> subjects;
  for (const auto& [place, scalars] : measurements.scalars) {
    if (VariantName::parse(place.variant).control || TrainingName::parse(place.variant).epoch)
      continue;
    subjects.emplace(place.data, place.variant);
  }
  std::vector<Verdict> verdicts;
  for (const auto judge : {judge_approach, judge_criticality, judge_breadth, judge_pairwiseness,
                           judge_plasticity, judge_invariances, judge_augmentation}) {
    for (const auto& [data, variant] : subjects) {
      for (Verdict& verdict : judge({measurements, study, data, variant})) {
        if (verdict.measure.seeds > 0) verdicts.push_back(std::move(verdict));
      }
    }
  }
  return verdicts;
}

}  // namespace abstrata
