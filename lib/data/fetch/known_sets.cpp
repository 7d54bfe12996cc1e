#include "data/fetch/known_sets.h"

#include <algorithm>

#include "core/error.h"

namespace abstrata {

std::span<const KnownSet> known_sets() {
  static const std::vector<KnownSet> sets{
      {.name = "mnist",
       .files = {{{"train-images-idx3-ubyte", "f68b3c2dcbeaaa9fbdd348bbdeb94873"},
                  {"train-labels-idx1-ubyte", "d53e105ee54ea40749a09fcbcd1e9432"},
                  {"t10k-images-idx3-ubyte", "9fb629c4189551a2d022fa330f9573f3"},
                  {"t10k-labels-idx1-ubyte", "ec29112dd5afa0611ce80d1b7f02629c"}}},
       .address = "https://ossci-datasets.s3.amazonaws.com/mnist/"},
      {.name = "fashion-mnist",
       .files = {{{"train-images-idx3-ubyte", "8d4fb7e6c68d591d4c3dfef9ec88bf0d"},
                  {"train-labels-idx1-ubyte", "25c81989df183df01b3e8a0aad5dffbe"},
                  {"t10k-images-idx3-ubyte", "bef4ecab320f06d8554ea6380940ec79"},
                  {"t10k-labels-idx1-ubyte", "bb300cfdad3c16e7a12a480ee83cd310"}}},
       .address = "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/"},
      {.name = "emnist-letters",
       .files = {{{"emnist-letters-train-images-idx3-ubyte"},
                  {"emnist-letters-train-labels-idx1-ubyte"},
                  {"emnist-letters-test-images-idx3-ubyte"},
                  {"emnist-letters-test-labels-idx1-ubyte"}}},
       .address = "https://biometrics.nist.gov/cs_links/EMNIST/",
       .archive = KnownSet::File{"gzip.zip", "58c8d27c78d21e728a6bc7b3cc06412e"}}};
  return sets;
}

std::vector<std::string> known_set_names() {
  std::vector<std::string> names;
  for (const KnownSet& set : known_sets()) names.push_back(set.name);
  return names;
}

const KnownSet* find_known_set(std::string_view name) {
  const auto found = std::ranges::find(known_sets(), name, &KnownSet::name);
  return found == known_sets().end() ? nullptr : &*found;
}

std::optional<std::filesystem::path> find_known_file(const std::filesystem::path& folder,
                                                     const KnownSet::File& file) {
  for (const char* ending : {"", ".gz"}) {
    const std::filesystem::path path = folder / (file.name + ending);
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path, ignored)) return path;
  }
  return {};
}

std::filesystem::path locate_known_set(const KnownSet& set,
                                       const std::filesystem::path& data_directory) {
  for (const auto& parent : {data_directory, std::filesystem::path("/usr/share/datasets")}) {
    if (find_known_file(parent / set.name, set.files[0])) return parent / set.name;
  }
  refuse(
      "{} is not in {}: {} is missing. On a machine that is online, run: abstrata fetch {} "
      "--data-dir {}",
      set.name, (data_directory / set.name).string(), set.files[0].name + ".gz", set.name,
      data_directory.string());
}

}  // namespace abstrata
