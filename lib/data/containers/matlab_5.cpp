#include <matio.h>

#include <algorithm>
#include <map>
#include <memory>

#include "core/error.h"
#include "data/array/sparse.h"
#include "data/containers/containers.h"
#include "data/containers/matlab_check.h"
#include "data/containers/members.h"
#include "h5/damage.h"
#include "system/library_lock.h"
#include "system/memory.h"

namespace abstrata {
namespace {

using MatlabVariable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;
using MatlabVisit = std::function<void(const std::string& name, const matvar_t&)>;

/// matio reports failures only to its log.
thread_local std::string matio_complaint;

/// A template, since the text is `const` only in later versions of matio.
template <class Char>
void note_matio_complaint(int level, Char* message) {
  if (level <= (MATIO_LOG_LEVEL_CRITICAL) && matio_complaint.empty()) matio_complaint = message;
}

void require_of_matio(bool succeeded, const InputFile& input) {
  if (succeeded && matio_complaint.empty()) return;
  refuse(
      "{} cannot be read as a MATLAB file{}. If it is damaged, copy it again; if it is gzipped, "
      "unzip it; else save the array by itself.",
      input.name(), matio_complaint.empty() ? "" : " (" + matio_complaint + ")");
}

size_t count_of_elements(const matvar_t& variable) {
  size_t count = variable.dims == nullptr ? 0 : 1;
  for (int axis = 0; count > 0 && axis < variable.rank; ++axis) count *= variable.dims[axis];
  return count;
}

/// Visits the arrays of numbers in a variable: "s/field", and "c/2" for c{2}.
void for_each_matlab_array(matvar_t* variable, const std::string& name, const MatlabVisit& visit) {
  const size_t count = variable == nullptr ? 0 : count_of_elements(*variable);
  if (count == 0) return;
  if (variable->class_type >= MAT_C_SPARSE && variable->class_type <= MAT_C_UINT64) {
    visit(name, *variable);
  }
  if (variable->data == nullptr) return;
  for (size_t i = 0; variable->class_type == MAT_C_CELL && i < count; ++i) {
    for_each_matlab_array(Mat_VarGetCell(variable, static_cast<int>(i)),
                          fmt::format("{}/{}", name, i + 1), visit);
  }
  const size_t fields =
      variable->class_type == MAT_C_STRUCT ? Mat_VarGetNumberOfFields(variable) : 0;
  for (size_t i = 0; i < count * fields; ++i) {
    const std::string element = count > 1 ? fmt::format("{}/{}", name, i / fields + 1) : name;
    for_each_matlab_array(
        Mat_VarGetStructFieldByIndex(variable, i % fields, i / fields),
        fmt::format("{}/{}", element, Mat_VarGetStructFieldnames(variable)[i % fields]), visit);
  }
}

Numbers copy_from_matio(const void* data, matio_types type, size_t count,
                        const std::string& origin) {
  if (type == MAT_T_DOUBLE) {
    // MATLAB holds even a raster of bits in doubles.
    const std::span values(static_cast<const double*>(data), count);
    if (std::ranges::all_of(values, fits_byte)) {
      return std::vector<uint8_t>(values.begin(), values.end());
    }
  }
  const bool is_signed =
      type == MAT_T_INT8 || type == MAT_T_INT16 || type == MAT_T_INT32 || type == MAT_T_INT64;
  const char whole_kind = is_signed ? 'i' : 'u';
  Numbers numbers = numbers_of_type(type == MAT_T_DOUBLE || type == MAT_T_SINGLE ? 'f' : whole_kind,
                                    Mat_SizeOf(type), origin);
  std::visit(
      [&]<class T>(std::vector<T>& values) {
        values.assign(static_cast<const T*>(data), static_cast<const T*>(data) + count);
      },
      numbers);
  return numbers;
}

void take_matlab_values(const matvar_t& variable, RawArray& array) {
  if (variable.class_type != MAT_C_SPARSE) {
    array.values = copy_from_matio(variable.data, variable.data_type, count_of_elements(variable),
                                   array.origin);
    return;
  }
  const auto& sparse = *static_cast<const mat_sparse_t*>(variable.data);
  const RawArray values{
      .values = copy_from_matio(sparse.data, variable.data_type, sparse.ndata, array.origin)};
  fill_sparse_columns(array, std::vector<int64_t>(sparse.jc, sparse.jc + sparse.njc),
                      std::vector<int64_t>(sparse.ir, sparse.ir + sparse.nir),
                      real_numbers(values));
}

}  // namespace

RawArray read_matlab_5(InputFile& input) {
  const std::filesystem::path path = input.seekable_path();
  const size_t variables = check_matlab_5(ByteSource::open(path, input.name()));
  const auto lock = lock_libraries();
  const h5::RefusalOnCrash guard(input.name() +
                                 " is damaged: it makes matio crash. Copy or save it again.");
  matio_complaint.clear();
  Mat_LogInitFunc("abstrata", note_matio_complaint);
  const std::unique_ptr<mat_t, int (*)(mat_t*)> file(Mat_Open(path.c_str(), MAT_ACC_RDONLY),
                                                     Mat_Close);
  require_of_matio(file != nullptr, input);
  std::vector<Member> members;
  std::map<std::string, double> bytes;  // Of each variable, with our copy of it.
  for (size_t i = 0; i < variables; ++i) {
    const MatlabVariable variable(Mat_VarReadNextInfo(file.get()), Mat_VarFree);
    require_of_matio(variable != nullptr, input);
    const matio_classes kind = variable->class_type;
    if (variable->name == nullptr || variable->name[0] == 0 || variable->dims == nullptr) {
      // Objects have no name here, and nor have the bytes that hold their data.
      if (kind == MAT_C_OPAQUE || (kind == MAT_C_UINT8 && i > 0 && i + 1 == variables)) continue;
      members.push_back(
          {"?", {}, "its name or shape is not as MATLAB writes them. Save it again."});
      continue;
    }
    for_each_matlab_array(variable.get(), variable->name, [&](auto& name, const matvar_t& array) {
      members.push_back({name,
                         {array.dims, array.dims + array.rank},
                         array.isComplex != 0 ? "it is complex. Save real() or abs() of it." : ""});
      if (array.class_type == MAT_C_SPARSE) return;
      bytes[variable->name] +=
          2.0 * static_cast<double>(count_of_elements(array) * Mat_SizeOfClass(array.class_type));
    });
  }
  const Member& member = members[choose_member(input, members)];
  RawArray array{input.name() + ":/" + member.name, Format::matlab};
  const std::string outer = member.name.substr(0, member.name.find('/'));
  require_memory(bytes[outer], "reading " + array.origin, "Save a part of it, or as logical.");
  MatlabVariable variable(Mat_VarRead(file.get(), outer.c_str()), Mat_VarFree);
  std::optional<matio_classes> kind;
  for_each_matlab_array(variable.get(), outer, [&](auto& name, const matvar_t& found) {
    if (name != member.name || kind) return;
    require_of_matio(found.data != nullptr && found.rank > 1, input);
    array.extents.assign(found.dims, found.dims + found.rank);
    take_matlab_values(found, array);
    kind = found.class_type;
  });
  require_of_matio(kind.has_value(), input);
  variable.reset();
  if (kind != MAT_C_SPARSE) {
    std::ranges::reverse(array.extents);
    reverse_axes(array);
  }
  return array;
}

}  // namespace abstrata
