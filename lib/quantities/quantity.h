#pragma once

// What tasks store and reports read is declared once, in a header of this folder for each kind of
// task. A declaration enters the registry when any file of the program includes it.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/outputs.h"

namespace abstrata {

enum class Unit {
  number,
  count,
  share,  ///< From 0 to 1.
  bits,
  layer_bits,  ///< Stored for the whole layer, and shown divided by its width.
  nats,
  variance,  ///< The data's unit squared; a pure number for a correlation matrix.
  standard_errors
};

/// "bits", or "" where a number needs no word after it.
std::string_view unit_name(Unit unit);

/// What only some quantities have.
struct Traits {
  /// The heading of its column in the summary's one table. Without it, a detail left to `--all`.
  std::string headline;
  bool itemised = false;  ///< A task stores one for each of several items, such as components.
  std::string remedy;     ///< For when it is unconverged. By default that of its kind.
};

/// A number that a kind of task stores. Calling it makes the `Scalar`.
struct Quantity {
  std::string kind;
  std::string name;   ///< As stored. A last part "EPOCH" stands for any name: see `in`.
  std::string label;  ///< In plain words.
  Unit unit = Unit::number;
  Traits traits;

  Scalar operator()(double value, Flag flag = Flag::none) const { return {name, value, NAN, flag}; }
  Scalar operator()(double value, double error, Flag flag = Flag::none) const {
    return {name, value, error, flag};
  }
  /// Of anything with a `value` and an `error`. An exact value is stored without an error.
  template <class WithError>
  requires requires(WithError found) { found.error; }
  Scalar operator()(const WithError& found, Flag flag = Flag::none) const {
    return {name, found.value, found.error > 0 ? found.error : NAN, flag};
  }
  /// For the item with this number, such as a component counted from 1.
  Scalar at(size_t item, double value, Flag flag = Flag::none) const {
    return {name, value, NAN, flag, std::to_string(item)};
  }

  /// The same with `epoch` for the "EPOCH" in its name.
  Quantity in(std::string_view epoch) const;
  /// What stands for "EPOCH" in a stored name, or "" if that is another quantity's.
  std::string_view epoch_in(std::string_view stored) const;

  bool per_unit() const { return unit == Unit::layer_bits; }
};

/// An array of `T` that a kind of task stores. Calling it makes an entry of `Outputs::arrays`.
template <class T>
struct StoredArray {
  std::string kind;
  std::string name;

  /// The same array, where another kind of task stores it too.
  StoredArray of(const auto& other_kind) const { return {other_kind.name, name}; }

  /// An entry of `Capacity::arrays`. Text has the extents {strings, bytes in each}.
  std::pair<std::string, ArrayShape> room(std::vector<size_t> extents) const {
    if constexpr (std::is_same_v<T, std::string>) {
      return {name, {Element::text, std::move(extents)}};
    } else {
      return {name, {element_of<T>(), std::move(extents)}};
    }
  }

  std::pair<std::string, Array> operator()(const std::vector<T>& values) const {
    return {name, Array(values)};
  }
  std::pair<std::string, Array> operator()(const Matrix<T>& values) const {
    return {name, Array(values)};
  }
  /// Positions and counts are stored as signed numbers.
  std::pair<std::string, Array> operator()(const std::vector<size_t>& values) const {
    static_assert(std::is_same_v<T, int64_t>);
    return (*this)(std::vector<T>(values.begin(), values.end()));
  }
};

/// A kind of task, which declares what it stores.
struct Kind {
  std::string name;
  std::string remedy;  ///< What to do when it does not converge.

  Quantity scalar(std::string stored, std::string label, Unit unit, Traits traits = {}) const;
  template <class T>
  StoredArray<T> array(std::string stored) const {
    declare_array(stored);
    return {name, std::move(stored)};
  }

  /// `Capacity::scalars` for all that it has declared, with this many of each itemised quantity.
  size_t scalars(size_t items = 1) const;

 private:
  void declare_array(const std::string& stored) const;
};

/// The declaration of a stored name. One that has none is a detail, labelled with its name, of the
/// kind that stands before its first dot.
const Quantity& quantity_named(const std::string& stored);

/// Those of one kind are in the order of their header.
const std::vector<Quantity>& declared_quantities();
/// Kind and name.
const std::vector<std::pair<std::string, std::string>>& declared_arrays();

}  // namespace abstrata
