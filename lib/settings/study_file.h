#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "settings/settings.h"

namespace abstrata {

/// A study as the user gave it: a TOML document and changes from the command line.
class StudyFile {
 public:
  static StudyFile read(const std::filesystem::path& path);
  /// A study that no file holds. Its relative paths start at the working directory.
  static StudyFile parse(const std::string& name, const std::string& toml);

  /// Applies `--set KEY=VALUE`. A value that is not TOML is taken as text.
  void set(const std::string& assignment);

  /// Sets a key for a command-line option: `origin`, such as "--bin", stands for the file and line
  /// in messages. `toml` is a value as TOML writes it, or else text: see `quote_toml`.
  void set(const std::vector<std::string>& key, const std::string& toml, const std::string& origin);

  /// The file's name without its ending.
  const std::string& name() const;
  Settings settings() const;

  /// Refuses the first key that nothing has read, and offers the nearest one that was.
  void refuse_unknown_keys() const;

  /// Every value that was read, as TOML.
  std::string resolved() const;

 private:
  explicit StudyFile(std::shared_ptr<StudyDocument> document) : document_(std::move(document)) {}

  std::shared_ptr<StudyDocument> document_;
};

/// `text` as a TOML string, so that it stays text whatever it looks like.
std::string quote_toml(const std::string& text);

}  // namespace abstrata
