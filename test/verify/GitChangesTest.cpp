#include "rewriter/verify/GitChanges.h"
#include "test/support/Workspace.h"

namespace fencelint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class GitChanges : public Workspace {
protected:
  void commit(const std::string &folder = ".") const {
    git({"-C", folder, "init"});
    git({"-C", folder, "add", "."});
    git({"-C", folder, "commit", "-m", "state"});
  }

  /// Each change as `name|before|after`, or else the error.
  std::vector<std::string> since(llvm::StringRef revision, llvm::StringRef folder = ".") const {
    auto changes = changesSince(revision, path(folder));
    if (!changes)
      return {llvm::toString(changes.takeError())};
    std::vector<std::string> lines;
    for (const FileChange &change : *changes)
      lines.push_back(change.path.substr(realPath(path()).size() + 1) + "|" +
                      change.before.value_or("none") + "|" + change.after.value_or("none"));
    return lines;
  }
};

TEST_F(GitChanges, ListsEveryKindOfChangeInTheWholeTree) {
  for (const char *name : {"d\xC3\xA9j\xC3\xA0 vu.h", "gone/a.cu", "hidden.h", "src/same.cu"})
    write(name, "1");
  write(".gitignore", "ignored.h");
  commit();
  write("committed.h", "2");
  commit();
  git({"update-index", "--assume-unchanged", "hidden.h"});
  git({"mv", "gone/a.cu", "moved.cu"});
  for (const char *name : {"d\xC3\xA9j\xC3\xA0 vu.h", "hidden.h", "ignored.h", "untracked.h"})
    write(name, "2");
  EXPECT_THAT(since("HEAD~", "src"),
              ElementsAre("committed.h|none|2", "d\xC3\xA9j\xC3\xA0 vu.h|1|2", "gone/a.cu|1|none",
                          "hidden.h|1|2", "moved.cu|none|1", "untracked.h|none|2"));
}

TEST_F(GitChanges, OldTextsAreAsCheckedOut) {
  write(".gitattributes", "*.cu text eol=crlf\n");
  write("k.cu", "1\r\n");
  commit();
  write("k.cu", "2\r\n");
  EXPECT_THAT(since("HEAD"), ElementsAre("k.cu|1\r\n|2\r\n"));
}

TEST_F(GitChanges, LooksInsideSubmodules) {
  write("lib/a.h", "1");
  commit("lib");
  commit();
  write("lib/a.h", "2");
  EXPECT_THAT(since("HEAD"), ElementsAre("lib/a.h|1|2"));
}

TEST_F(GitChanges, RefusesALinkThatPointsElsewhere) {
  write("a.h", "1");
  write("b.h", "2");
  run({"ln", "-s", "a.h", "link.h"});
  commit();
  EXPECT_THAT(since("HEAD"), testing::IsEmpty());
  run({"ln", "-sf", "b.h", "link.h"});
  EXPECT_THAT(since("HEAD"), ElementsAre(HasSubstr("link.h' was a link")));
}

TEST_F(GitChanges, BadInputGetsOneLine) {
  EXPECT_THAT(since("HEAD", "absent"), ElementsAre(HasSubstr("git, in '")));
  write("k.cu", "1");
  commit();
  for (std::string revision : {"absent", "--all", "--output=written", "", "^HEAD", "HEAD:k.cu"})
    EXPECT_THAT(since(revision), ElementsAre(HasSubstr("'" + revision + "' is not a commit")));
  EXPECT_THAT(since("HEAD"), testing::IsEmpty());
}

} // namespace
} // namespace fencelint::test
