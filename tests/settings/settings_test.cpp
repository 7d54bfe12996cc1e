#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "settings/keys.h"
#include "settings/study_file.h"
#include "support/inputs.h"
#include "system/files.h"

namespace abstrata {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
T read_one(const Settings& table, const std::string& key, T fallback, const KeyRule& rule = {}) {
  Keys(&table).add(key, fallback, "", rule);
  return fallback;
}

struct TwoKeys {
  static constexpr auto table = "t";
  void declare(Keys& keys) {
    keys.add("x", x, "");
    keys.add("y", y, "", {.implied = 7});
  }

  int x = 1;
  int y = 7;
};

using Texts = std::vector<std::string>;

TEST(Settings, AWrongValueIsRefusedWithItsLineKeyAndRange) {
  const StudyFile file = StudyFile::parse("s", "[training]\n\nepochs = -3\nrate = nan\n");
  const Settings training = file.settings().table("training");
  EXPECT_EQ(refusal([&] {
              read_one(training, "epochs", 1, {.bounds = {1, INFINITY}});
            }),
            "s, line 3: training.epochs: found -3. Give a whole number of at least 1.");
  EXPECT_THAT(refusal([&] { read_one(training, "rate", 1.0); }), HasSubstr("line 4"));
}

TEST(Settings, AnUnreadKeyIsRefusedWithTheNearestValidOne) {
  const StudyFile file = StudyFile::parse("s", "[training]\nepoch = 3\n");
  read_one(file.settings().table("training"), "epochs", 1);
  EXPECT_EQ(refusal([&] { file.refuse_unknown_keys(); }),
            "s, line 2: unknown key training.epoch. Did you mean 'epochs'?");
}

TEST(Settings, AKeyInTheWrongTableIsToldWhereItBelongs) {
  const StudyFile file = StudyFile::parse("s", "[training]\nseeds = 3\n");
  read_one(file.settings(), "seeds", 1);
  read_one(file.settings().table("training"), "epochs", 1);
  EXPECT_THAT(refusal([&] { file.refuse_unknown_keys(); }), HasSubstr("above the first table"));
}

TEST(Settings, AMisspeltRequiredKeyIsNamed) {
  const StudyFile file = StudyFile::parse("s", "sorce = 'x'\n");
  EXPECT_THAT(
      refusal([&] { read_one(file.settings(), "source", std::string(), {.required = true}); }),
      AllOf(HasSubstr("line 1: sorce"), HasSubstr("'source'")));
}

TEST(Settings, AFileFromWindowsReadsTheSame) {
  const StudyFile file = StudyFile::parse("s",
                                          "\xef\xbb\xbf"
                                          "epochs = 1e3\r\n");
  EXPECT_EQ(read_one(file.settings(), "epochs", 1), 1000);
}

TEST(Settings, TheCommandLineOverridesTheFileWithOrWithoutQuotes) {
  StudyFile file = StudyFile::parse("s", "[a]\nx = 1\ny = 2\n");
  for (const char* change :
       {"a.x=5", "a.word=pcd", "a.pairs=[[m, f],[\"e\",2]]", "a.day=2024-01-02"}) {
    file.set(change);
  }
  const Settings a = file.settings().table("a");
  EXPECT_EQ(read_one(a, "x", 0), 5);
  EXPECT_EQ(read_one(a, "y", 0), 2);
  EXPECT_THAT(read_one(a, "word", Texts()), ElementsAre("pcd"));
  EXPECT_THAT(read_one(a, "pairs", std::vector<Texts>()),
              ElementsAre(ElementsAre("m", "f"), ElementsAre("e", "2")));
  EXPECT_EQ(read_one(a, "day", std::string()), "2024-01-02");
  EXPECT_THAT(refusal([&] { file.set("a.x"); }), HasSubstr("KEY=VALUE"));
}

TEST(Settings, PathsStartAtTheStudyFileUnlessSetOnTheCommandLine) {
  const TemporaryFolder folder;
  write_file(folder.path() / "s.toml", "a = 'x'\n");
  StudyFile file = StudyFile::read(folder.path() / "s.toml");
  file.set("b=x");
  EXPECT_EQ(file.settings().locate("a", "x"), folder.path() / "x");
  EXPECT_EQ(file.settings().locate("b", "x"), "x");
}

TEST(Settings, NamesComeInTheFilesOrder) {
  const StudyFile file = StudyFile::parse("s", "[data.z]\n[data.a]\n[data.m]\n[bad.'a/b']\n");
  EXPECT_THAT(file.settings().table("data").names(), ElementsAre("z", "a", "m"));
  EXPECT_THAT(refusal([&] { file.settings().table("bad").names(); }), HasSubstr("line 4"));
}

TEST(Settings, AVariantThatChangesNothingHasTheSameDefinition) {
  const StudyFile file = StudyFile::parse("s", "[t]\nx = 2\n[same.t]\ny = 7\n[other.t]\ny = 8\n");
  const auto digest_for = [&](const std::string& variant) {
    const Settings t = file.settings().changed_by(file.settings().table(variant)).table("t");
    const auto keys = read_keys<TwoKeys>(t);
    EXPECT_EQ(keys.x, 2);
    return definition_of(keys).digest();
  };
  EXPECT_EQ(digest_for("same"), digest_for("absent"));
  EXPECT_NE(digest_for("other"), digest_for("absent"));
  EXPECT_EQ(digest_for("same"), Definition().with("t.x", 2).digest());
}

TEST(Settings, AChangedDefaultDoesNotPassForTheEarlierOne) {
  const Settings empty = StudyFile::parse("s", "").settings();
  const Digest earlier = definition_of(read_keys<TwoKeys>(empty)).digest();
  EXPECT_NE(definition_of(read_keys(empty, TwoKeys{.x = 2})).digest(), earlier);
  EXPECT_NE(definition_of(read_keys(empty, TwoKeys{.y = 8})).digest(), earlier);
}

RC_GTEST_PROP(Settings, TheResolvedStudyGivesBackAnyTextAndNumber, (double number)) {
  const auto text = *rc::gen::container<std::string>(rc::gen::inRange<char>(1, 127));
  const StudyFile first = StudyFile::parse("s", "");
  read_one(first.settings().table("a b"), "text", text);
  read_one(first.settings(), "number", number);
  const Settings again = StudyFile::parse("s", first.resolved()).settings();
  RC_ASSERT(read_one(again.table("a b"), "text", std::string(), {.required = true}) == text);
  RC_ASSERT(read_one(again, "number", 0.0, {.required = true}) == number);
}

}  // namespace
}  // namespace abstrata
