#include <algorithm>

#include "core/error.h"
#include "data/containers/containers.h"
#include "data/containers/members.h"
#include "data/containers/zip.h"
#include "data/formats/npy.h"

namespace abstrata {

RawArray read_npz(InputFile& input, const RowBlocks& blocks) {
  const auto for_each_array = [&](const auto& visit) {
    for_each_zip_member(input.seekable_path(), [&](const std::string& name, ByteSource::Pull pull) {
      if (!name.ends_with(".npy")) return;
      const std::string stem = name.substr(0, name.size() - 4);
      ByteSource source(input.name() + ":/" + stem, std::move(pull));
      visit(stem, source);
    });
  };
  std::vector<Member> members;
  for_each_array([&](const std::string& name, ByteSource& source) {
    members.push_back({name, read_npy_extents(source)});
  });
  if (members.empty()) {
    refuse(
        "{} is a zip archive with no NumPy array in it. Save a spreadsheet as CSV and a PyTorch "
        "tensor with numpy.save, or unzip the file.",
        input.name());
  }
  if (std::ranges::count(members, "format", &Member::name) > 0 &&
      std::ranges::count(members, "shape", &Member::name) > 0 && input.member().empty()) {
    refuse("{} holds a SciPy sparse matrix. Save it with scipy.io.mmwrite or savemat.",
           input.name());
  }
  const std::string chosen = members[choose_member(input, members)].name;
  RawArray array;
  for_each_array([&](const std::string& name, ByteSource& source) {
    if (name == chosen) array = read_npy(source, blocks);
  });
  return array;
}

}  // namespace abstrata
