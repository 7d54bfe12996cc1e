#include "settings/settings.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "settings/study_file.h"
#include "support/inputs.h"
#include "system/files.h"

namespace abstrata {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Settings, AWrongValueIsRefusedWithItsLineKeyAndRange) {
  const StudyFile file = StudyFile::parse("s", "[training]\n\nepochs = -3\nrate = nan\n");
  const Settings training = file.settings().table("training");
  EXPECT_EQ(refusal([&] { training.integer("epochs", 1, {.least = 1}); }),
            "s, line 3: training.epochs: found -3. Give a whole number of at least 1.");
  EXPECT_THAT(refusal([&] { training.real("rate", 1); }), HasSubstr("line 4"));
}

TEST(Settings, AnUnreadKeyIsRefusedWithTheNearestValidOne) {
  const StudyFile file = StudyFile::parse("s", "[training]\nepoch = 3\n");
  file.settings().table("training").integer("epochs", 1);
  EXPECT_EQ(refusal([&] { file.refuse_unknown_keys(); }),
            "s, line 2: unknown key training.epoch. Did you mean 'epochs'?");
}

TEST(Settings, AKeyInTheWrongTableIsToldWhereItBelongs) {
  const StudyFile file = StudyFile::parse("s", "[training]\nseeds = 3\n");
  file.settings().integer("seeds", 1);
  file.settings().table("training").integer("epochs", 1);
  EXPECT_THAT(refusal([&] { file.refuse_unknown_keys(); }), HasSubstr("above the first table"));
}

TEST(Settings, AMisspeltRequiredKeyIsNamed) {
  const StudyFile file = StudyFile::parse("s", "sorce = 'x'\n");
  EXPECT_THAT(refusal([&] { file.settings().text("source", Settings::required); }),
              AllOf(HasSubstr("line 1: sorce"), HasSubstr("'source'")));
}

TEST(Settings, AFileFromWindowsReadsTheSame) {
  const StudyFile file = StudyFile::parse("s",
                                          "\xef\xbb\xbf"
                                          "epochs = 1e3\r\n");
  EXPECT_EQ(file.settings().integer("epochs", 1), 1000);
}

TEST(Settings, TheCommandLineOverridesTheFileWithOrWithoutQuotes) {
  StudyFile file = StudyFile::parse("s", "[a]\nx = 1\ny = 2\n");
  for (const char* change :
       {"a.x=5", "a.word=pcd", "a.pairs=[[m, f],[\"e\",2]]", "a.day=2024-01-02"}) {
    file.set(change);
  }
  const Settings a = file.settings().table("a");
  EXPECT_EQ(a.integer("x", 0), 5);
  EXPECT_EQ(a.integer("y", 0), 2);
  EXPECT_THAT(a.texts("word", Settings::required), ElementsAre("pcd"));
  EXPECT_THAT(a.text_lists("pairs"), ElementsAre(ElementsAre("m", "f"), ElementsAre("e", "2")));
  EXPECT_EQ(a.text("day", ""), "2024-01-02");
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
    EXPECT_EQ(t.integer("x", 1), 2);
    t.integer("y", 7);
    return t.definition().digest();
  };
  EXPECT_EQ(digest_for("same"), digest_for("absent"));
  EXPECT_NE(digest_for("other"), digest_for("absent"));
  EXPECT_EQ(digest_for("same"), Definition().with("t.x", 2).digest());
}

RC_GTEST_PROP(Settings, TheResolvedStudyGivesBackAnyTextAndNumber, (double number)) {
  const auto text = *rc::gen::container<std::string>(rc::gen::inRange<char>(1, 127));
  const StudyFile first = StudyFile::parse("s", "");
  first.settings().table("a b").text("text", text);
  first.settings().real("number", number);
  const Settings again = StudyFile::parse("s", first.resolved()).settings();
  RC_ASSERT(again.table("a b").text("text", Settings::required) == text);
  RC_ASSERT(again.real("number", Settings::required) == number);
}

}  // namespace
}  // namespace abstrata
