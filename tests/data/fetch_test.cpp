#include "data/fetch/fetch.h"

#include <sstream>

#include "data/loopback_server.h"
#include "support/inputs.h"
#include "system/files.h"

namespace abstrata {
namespace {

using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Fetch : public testing::Test {
 protected:
  void SetUp() override {
#ifndef ABSTRATA_HAS_CURL
    GTEST_SKIP() << "built without libcurl";
#endif
  }

  /// What fetching from a server with these replies says, on success or on failure.
  std::string fetch() {
    const LoopbackServer server(replies);
    std::ostringstream progress;
    try {
      fetch_set(set, folder.path(), server.address(), progress);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return progress.str();
  }

  std::vector<std::string> files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path() / "toy")) {
      names.push_back(entry.path().filename());
    }
    return names;
  }

  TemporaryFolder folder;
  // The checksums are the examples of RFC 1321.
  KnownSet set{"toy",
               {{{"a", "0cc175b9c0f1b6a831c399e269772661"},
                 {"b", "900150983cd24fb0d6963f7d28e17f72"},
                 {"c", "f96b697d7cb7938d525a2f31aaf161d0"},
                 {"d", "900150983cd24fb0d6963f7d28e17f72"}}}};
  std::map<std::string, std::string> replies{
      {"/toy/a.gz", LoopbackServer::reply("a")},
      {"/toy/b.gz", LoopbackServer::reply("abc")},
      {"/toy/c.gz", LoopbackServer::reply("message digest")},
      {"/toy/d.gz", "HTTP/1.0 302 Found\r\nLocation: /toy/b.gz\r\nContent-Length: 0\r\n\r\n"}};
};

TEST_F(Fetch, DownloadsEachFileOnce) {
  EXPECT_THAT(fetch(), HasSubstr("toy is in"));
  EXPECT_THAT(files(), UnorderedElementsAre("a.gz", "b.gz", "c.gz", "d.gz"));
  EXPECT_EQ(read_file(folder.path() / "toy/c.gz"), "message digest");
  replies.clear();
  EXPECT_THAT(fetch(), HasSubstr("toy is already in"));
}

TEST_F(Fetch, AFailedDownloadLeavesOnlyWholeFilesAndCanBeRepeated) {
  const std::string good = replies.extract("/toy/b.gz").mapped();
  EXPECT_THAT(fetch(), HasSubstr("404"));
  for (const auto& [reply, message] : std::vector<std::pair<std::string, std::string>>{
           {LoopbackServer::reply("ab", 1), "cannot download"},
           {LoopbackServer::reply("\n<!DOCTYPE html><p>Log in"), "an HTML page"},
           {LoopbackServer::reply("abd"),
            "the official file has 900150983cd24fb0d6963f7d28e17f72"}}) {
    replies["/toy/b.gz"] = reply;
    EXPECT_THAT(fetch(), HasSubstr(message));
    EXPECT_THAT(files(), UnorderedElementsAre("a.gz"));
  }
  replies["/toy/b.gz"] = good;
  replies.erase("/toy/a.gz");
  EXPECT_THAT(fetch(), HasSubstr("toy is in"));
}

TEST_F(Fetch, TakesOnlyItsOwnFilesFromAnArchive) {
  set.archive = {"all.zip", "3d10f34bb5a249fbe7e33ac9956c26d7"};
  replies = {
      {"/toy/all.zip", LoopbackServer::reply(read_file(ABSTRATA_FIXTURES "/data/five_files.zip"))}};
  EXPECT_THAT(fetch(), HasSubstr("toy is in"));
  EXPECT_THAT(files(), UnorderedElementsAre("a.gz", "b.gz", "c.gz", "d.gz"));
  EXPECT_EQ(read_file(folder.path() / "toy/d.gz"), "ddd");
}

}  // namespace
}  // namespace abstrata
