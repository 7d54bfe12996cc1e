// abstrata hfm|ising|spectrum FILE: a study of one data set, one analysis and no network.

#include <algorithm>
#include <cctype>

#include "abstrata/commands.h"
#include "core/text.h"
#include "data/reader.h"
#include "data/text/cells.h"

namespace abstrata {
namespace {

/// Each sets the key of the same name in the data set's table.
std::vector<Option> file_reading_options() {
  return {
      {"threshold", "NUMBER|median", "make bits: 1 where a value is strictly above this"},
      {"keep", "COLUMNS", "use only these columns: names or numbers from 1, as in a,b or 3:10",
       true},
      {"drop", "COLUMNS", "leave these columns out", true},
      {"samples", "rows|columns", "which are the samples, where the file's shape leaves a doubt"},
      {"header", "true|false", "whether the first row holds names, where that is unclear"},
      {"recording", "", "the samples follow each other in time"}};
}

/// The file's name without its endings, made fit to name a data set.
std::string data_name_of(const std::string& source) {
  std::filesystem::path file = split_source(source).file;
  if (file.extension() == ".gz") file.replace_extension();
  std::string name = file.stem();
  std::ranges::replace_if(
      name, [](unsigned char c) { return c == '>' || std::iscntrl(c) != 0; }, '_');
  constexpr size_t longest_name = 64;
  return name.size() > longest_name || name.find_first_not_of('.') == name.npos ? "data" : name;
}

/// Lists such as "a,b" as one TOML list. Quotes around a name protect the commas in it.
std::string column_list(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  std::vector<std::string_view> cells;
  for (const std::string& list : lists) {
    split_cells(list, ',', cells);
    for (const std::string_view cell : cells) items.push_back(quote_toml(cell_text(cell)));
  }
  return "[" + join(items) + "]";
}

StudyFile study_of_file(const std::string& analysis, const std::vector<Option>& own,
                        const Arguments& arguments) {
  const std::string& source = arguments.operands.at(0);
  const std::string name = data_name_of(source);
  StudyFile study =
      StudyFile::parse(name, "network.layers = []\nanalysis.run = ['" + analysis + "']");
  study.set({"data", name, "source"}, quote_toml(source), "FILE");
  for (const Option& option : file_reading_options()) {
    if (!arguments.has(option.name)) continue;
    const std::string value = option.repeats         ? column_list(arguments.all(option.name))
                              : option.value.empty() ? "true"
                                                     : arguments.text(option.name);
    study.set({"data", name, option.name}, value, "--" + option.name);
  }
  for (const Option& option : own) {
    if (!arguments.has(option.name)) continue;
    study.set({analysis, option.name}, arguments.text(option.name), "--" + option.name);
  }
  return study;
}

/// Each of the `own` options sets the key of the same name in the analysis's table.
Command file_command(const std::string& analysis, std::string purpose, const std::string& example,
                     const std::vector<Option>& own = {}) {
  std::vector<Option> options = file_reading_options();
  options.insert(options.begin(), own.begin(), own.end());
  return {analysis,
          "FILE",
          std::move(purpose),
          "abstrata " + analysis + " " + example,
          with_one_file_options(options),
          [analysis, own](const Arguments& arguments) {
            return run_one_file_study(arguments,
                                      [&] { return study_of_file(analysis, own, arguments); });
          }};
}

const Subcommand hfm_subcommand([] {
  return file_command("hfm", "Fits the Hierarchical Feature Model to the bits in a file.",
                      "votes.csv");
});

const Subcommand ising_subcommand([] {
  return file_command("ising", "Fits a pairwise Ising model to the bits in a file.",
                      "counts.csv --drop correct --threshold 0 -o counts.h5");
});

const Subcommand spectrum_subcommand([] {
  return file_command(
      "spectrum", "Compares the correlation spectrum of a file's columns with that of noise.",
      "session.mat:/rates --recording",
      {{"matrix", "KIND", "correlation (the default) or covariance"},
       {"prior", "KIND",
        "also estimate the top component as non-negative, sparse or large-entries"}});
});

}  // namespace
}  // namespace abstrata
