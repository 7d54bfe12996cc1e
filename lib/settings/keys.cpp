#include "settings/keys.h"

namespace abstrata {

Definition KeyTable::definition() const {
  Definition definition;
  for (const Key& key : keys) {
    const KeyRule& rule = key.rule;
    if (!key.value || !rule.applies) continue;
    if (rule.effect != Effect::result && rule.effect != Effect::effort) continue;
    definition.set(table + "." + key.name,
                   {*key.value, rule.implied && rule.implied->toml == *key.value,
                    rule.effect == Effect::effort});
  }
  return definition;
}

}  // namespace abstrata
