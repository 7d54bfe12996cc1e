#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "settings/definition.h"
#include "settings/settings.h"

namespace abstrata {

/// What changing a key changes.
enum class Effect {
  result,    ///< A task's identity, directly or through the content of its input.
  effort,    ///< The same, but a higher value replaces stored results without being asked twice.
  coverage,  ///< Only which tasks there are.
  location,  ///< Where an input lies. Only its content counts.
};

/// The value of a key as TOML writes it.
struct Written {
  template <class T>
  requires requires(const T& value) { as_toml(value); }
  Written(const T& value) : toml(as_toml(value)) {}
  std::string toml;
};

/// How a key is read.
struct KeyRule {
  Bounds bounds;
  /// The valid texts; any if empty. For an enumeration, its names in order.
  std::vector<std::string> words;
  /// The value that definitions leave unsaid: what the task did before it had this key. Give it to
  /// add a key without disowning stored results, and never change it, even if the default changes.
  std::optional<Written> implied;
  bool required = false;
  /// If not, the key keeps its default and giving it is refused.
  bool applies = true;
  Effect effect = Effect::result;
  std::string value_name;  ///< In a command's help, where the type does not say enough.
};

/// A declared key, with the value that its field has.
struct Key {
  enum class Form { flag, integer, real, text, path };

  std::string name;
  std::string help;
  KeyRule rule;
  Form form = Form::text;
  bool is_list = false;
  std::optional<std::string> value;  ///< As TOML; nothing for an unset `std::optional`.
};

using NumberOrWord = std::variant<double, std::string>;

inline std::optional<double> number_in(const NumberOrWord& value) {
  return value.index() == 0 ? std::optional(std::get<0>(value)) : std::nullopt;
}

/// Takes the one list of a table's keys, from which come the parsing, the tasks' identity, the
/// commands' options and their help. A table of the study file is a struct like this:
///
///     struct DensityKeys {
///       static constexpr auto table = "density";  // Or "sweep.NAME".
///       double scale = 1;                         // The default.
///       void declare(Keys& keys) { keys.add("scale", scale, "a factor", {.bounds = {0, 10}}); }
///     };
///
/// A field is a bool, number, enumeration, string, path or `NumberOrWord`, or a `std::optional` or
/// `std::vector` of one. Keys are read in order, so a rule may depend on earlier fields.
class Keys {
 public:
  /// With a `source`, `add` reads each key from it.
  explicit Keys(const Settings* source = nullptr) : source_(source) {}

  template <class T>
  void add(const std::string& name, T& field, std::string help, KeyRule rule = {}) {
    Key& key = declared.emplace_back(Key{name, std::move(help), std::move(rule)});
    describe(key, field);
    key.value = written(field, key.rule);
    if (source_ == nullptr) return;
    source_->read(name, key.rule.required, key.rule.applies, [&](const SettingValue* given) {
      if (given != nullptr) parse(key, *given, field);
      // The record of a study holds a path as it was typed.
      return given != nullptr && key.form == Key::Form::path ? as_toml(*given)
                                                             : written(field, key.rule);
    });
  }

  /// `add` for a key whose default is another key's value.
  template <class T>
  void add(const std::string& name, T& field, const std::type_identity_t<T>& fallback,
           std::string help, KeyRule rule) {
    if (source_ != nullptr) field = fallback;
    add(name, field, std::move(help), std::move(rule));
  }

  std::vector<Key> declared;

 private:
  template <class T>
  static constexpr bool is_optional = requires(T field) {
    field.has_value();
  };
  template <class T>
  static constexpr bool is_vector = requires(T field) {
    field.emplace_back();
  };

  template <class T>
  static void describe(Key& key, const T& /*field*/) {
    if constexpr (is_optional<T> || is_vector<T>) {
      key.is_list = key.is_list || is_vector<T>;
      describe(key, typename T::value_type{});
    } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
      key.form = Key::Form::path;
      key.rule.effect = Effect::location;
    } else if constexpr (std::is_integral_v<T>) {
      key.form = std::is_same_v<T, bool> ? Key::Form::flag : Key::Form::integer;
    } else if constexpr (std::is_constructible_v<T, double>) {
      key.form = Key::Form::real;
    }
  }

  template <class T>
  void parse(const Key& key, const SettingValue& given, T& field) const {
    const KeyRule& rule = key.rule;
    if constexpr (is_optional<T>) {
      parse(key, given, field.emplace());
    } else if constexpr (is_vector<T>) {
      field.clear();
      // A single value counts as a list of one.
      if (given.type != ValueType::list) parse(key, given, field.emplace_back());
      for (const SettingValue& item : given.items) parse(key, item, field.emplace_back());
    } else if constexpr (std::is_same_v<T, bool>) {
      field = to_flag(given);
    } else if constexpr (std::is_enum_v<T>) {
      field = static_cast<T>(to_choice(given, rule.words));
    } else if constexpr (std::is_integral_v<T>) {
      field = static_cast<T>(to_integer(given, rule.bounds));
    } else if constexpr (std::is_same_v<T, double>) {
      field = to_real(given, rule.bounds);
    } else if constexpr (std::is_same_v<T, std::string>) {
      field = rule.words.empty() ? to_text(given) : rule.words[to_choice(given, rule.words)];
    } else if constexpr (std::is_same_v<T, NumberOrWord>) {
      field = to_number_or_word(given, rule.bounds, rule.words);
    } else {
      field = source_->locate(key.name, to_text(given));
    }
  }

  template <class T>
  static std::optional<std::string> written(const T& field, const KeyRule& rule) {
    if constexpr (is_optional<T>) {
      return field ? written(*field, rule) : std::nullopt;
    } else if constexpr (is_vector<T>) {
      std::vector<std::string> items;
      items.reserve(field.size());
      for (const auto& item : field) items.push_back(*written(item, rule));
      return "[" + join(items) + "]";
    } else if constexpr (std::is_enum_v<T>) {
      return as_toml(rule.words.at(static_cast<size_t>(field)));
    } else if constexpr (std::is_same_v<T, NumberOrWord>) {
      return std::visit([](const auto& held) { return as_toml(held); }, field);
    } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
      return field.empty() ? std::nullopt : std::optional(as_toml(field.string()));
    } else {
      return as_toml(field);
    }
  }

  const Settings* source_;
};

/// The keys of a table, such as "hfm" or "sweep.NAME".
struct KeyTable {
  std::string table;
  std::vector<Key> keys;

  /// Every key that can change a result, as `table.key`.
  Definition definition() const;
};

template <class Table>
Table read_keys(const Settings& settings, Table fields = {}) {
  Keys keys(&settings);
  fields.declare(keys);
  return fields;
}

template <class Table>
KeyTable keys_of(Table fields = {}) {
  Keys keys;
  fields.declare(keys);
  return {Table::table, std::move(keys.declared)};
}

template <class Table>
Definition definition_of(const Table& fields) {
  return keys_of(fields).definition();
}

}  // namespace abstrata
