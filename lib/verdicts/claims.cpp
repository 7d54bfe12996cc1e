#include "verdicts/claims.h"

#include <algorithm>
#include <numbers>

#include "analysis/breadth.h"
#include "quantities/breadth.h"
#include "quantities/hfm.h"
#include "quantities/ising.h"
#include "quantities/plasticity.h"
#include "quantities/relations.h"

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
  Verdict on(Claim claim, std::string against = "") const {
    return {
        .claim = std::move(claim), .data = data, .against = std::move(against), .variant = variant};
  }
};

std::vector<Verdict> judge_approach(const Subject& subject) {
  const Profiles kl = subject.read(over_width(hfm::kl));
  const Profiles gain = subject.read(
      {.quantity = hfm::independent_held_out, .less = hfm::held_out, .per_unit = true});
  return {weigh(subject.on({"1", "Layers approach the HFM with depth"}), {"hfm.kl/n", kl, falls},
                {{"less shuffled", subtract(kl, subject.read(over_width(hfm::kl_shuffled))), falls},
                 {"held-out gain over independent units", gain, grows}})};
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
  const auto change = [&](const Measurements& from, const Quantity& quantity) {
    return subtract_deepest(read_profiles(from, step.wide, subject.variant, over_width(quantity)),
                            read_profiles(from, step.narrow, subject.variant, over_width(quantity)),
                            breadth_layers);
  };
  const Profiles kl = change(subject.measurements, hfm::kl);
  return weigh(
      subject.on({"2", "Wider data lies closer to the HFM", Reduction::mean}, step.narrow),
      {"hfm.kl/n", kl, falls},
      {{"less shuffled", subtract(kl, change(subject.measurements, hfm::kl_shuffled)), falls},
       {"at equal row counts", change(at_equal_rows(subject, step), breadth::kl), falls}});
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
  // Up to 10 units the subset is the whole layer. That checks nothing, and lets blocks of parity
  // bits that are the same at every width seem to grow less pairwise.
  const Profiles subsets = subject.read({.quantity = ising::subset_kl, .least_width = 11});
  return {weigh(subject.on({"3", "Deep layers are less pairwise"}),
                {"ising.excess/n", subject.read(over_width(ising::excess)), grows},
                {{ising::subset_kl.name, subsets, grows}},
                Evidence{"ising.kl/n", subject.read(over_width(ising::kl)), grows})};
}

std::vector<Verdict> judge_plasticity(const Subject& subject) {
  const std::string control = DataName::parse(subject.data).control().text();
  if (subject.data == control) return {};
  const Profiles rms = subject.read({plasticity::rms});
  return {
      weigh(subject.on({"4", "Plasticity grows with depth"}), {plasticity::rms.name, rms, grows},
            {{"less " + control, subtract(rms, subject.read_of(control, {plasticity::rms})), grows},
             {plasticity::relative.name, subject.read({plasticity::relative}), grows}})};
}

std::vector<Verdict> judge_invariances(const Subject& subject) {
  const Profiles k = subject.read({hfm::k});
  return {weigh(subject.on({"5", "Invariances fall with depth"}), {hfm::k.name, k, falls},
                {{"less shuffled", subtract(k, subject.read({hfm::k_shuffled})), falls},
                 {"hfm.k/n", subject.read(over_width(hfm::k)), falls}})};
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
  for (const auto& [place, scalars] : measurements.scalars)
    subjects.emplace(place.data, place.variant);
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
