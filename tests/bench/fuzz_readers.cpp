// bench_fuzz_readers SECONDS FILE... feeds the readers mutations of the files. Each must be read or
// refused: any other exception ends the run, and so does the refusal of a file that crashes
// HDF5 or matio. Build it with sanitizers.

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <fstream>

#include "core/error.h"
#include "core/stopwatch.h"
#include "data/reader.h"
#include "data/spikes/spikes.h"
#include "system/files.h"

namespace abstrata {
namespace {

void mutate(std::string& bytes, const std::string& donor, Random& random) {
  constexpr std::array tokens{",",    ";", "\t", " ",    "\n",          "\r",       "\"",
                              "#",    "-", ".",  "0",    "1",           "e",        "NA",
                              "True", "x", ",,", "\n\n", "99999999999", "\xC2\xA0", "\xFF\xFE"};
  const size_t place = random.below(bytes.size() + 1);
  const size_t removed = random.bernoulli(0.05) ? bytes.size() : random.below(4);
  const std::array<std::string, 4> pieces{
      "", tokens[random.below(tokens.size())],
      std::string(removed % 4, static_cast<char>(random.bits())),
      donor.substr(random.below(donor.size()), random.below(30))};
  bytes.replace(place, removed, pieces[random.below(pieces.size())]);
}

/// Keeps the length, without which a file of offsets, as HDF5's is, fails the first check.
void overwrite(std::string& bytes, Random& random) {
  bytes[random.below(bytes.size())] = static_cast<char>(random.bits() >> (56 + random.below(8)));
}

bool is_read(const std::filesystem::path& file, Random& random) {
  ReadingOptions options{static_cast<SampleAxis>(random.below(3))};
  if (random.bernoulli(0.2)) options.header = random.bernoulli(0.5);
  if (random.bernoulli(0.2)) options.drop = {"2"};
  try {
    if (random.bernoulli(0.3)) return !read_spikes(file).times.empty();
    if (random.bernoulli(0.2)) return !read_intervals(file.string() + ":/epochs").intervals.empty();
    const RawArray array = random.bernoulli(0.1) ? read_array(file) : read_matrix(file, options);
    encode(array, choose_coding(array, {static_cast<Threshold::Kind>(random.below(5))}));
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void fuzz(const std::vector<std::string>& originals, double seconds) {
  const std::filesystem::path file = "fuzz-input";  // It stays behind after a crash.
  Random random(RandomKey{});
  size_t trials = 0;
  size_t read = 0;
  for (const Stopwatch clock; clock.seconds() < seconds; ++trials) {
    std::string bytes = originals[trials % originals.size()];
    const bool in_place = random.bernoulli(0.5);
    for (size_t changes = 1 + random.below(6); changes > 0; --changes) {
      const std::string& donor = originals[random.below(originals.size())];
      in_place ? overwrite(bytes, random) : mutate(bytes, donor, random);
    }
    std::filesystem::remove(file);
    std::ofstream(file, std::ios::binary) << bytes;
    read += is_read(file, random) ? 1 : 0;
  }
  std::filesystem::remove(file);
  fmt::print("{} mutations: {} read, {} refused\n", trials, read, trials - read);
}

}  // namespace
}  // namespace abstrata

int main(int count, char** words) try {
  if (count < 3) abstrata::refuse("usage: bench_fuzz_readers SECONDS FILE...\n");
  std::vector<std::string> originals;
  for (int i = 2; i < count; ++i) originals.push_back(abstrata::read_file(words[i]));
  abstrata::fuzz(originals, std::stod(words[1]));
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
