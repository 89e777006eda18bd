#include "test/package/Packaging.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace fencelint::test {

std::string Packaging::expect(int status, std::vector<std::string> arguments,
                              llvm::StringRef folder) const {
  std::string command = llvm::join(arguments, " ");
  arguments.insert(arguments.begin(),
                   {"env", "--chdir=" + path(folder), "GIT_CONFIG_GLOBAL=/dev/null",
                    "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test",
                    "EMAIL=test@example.invalid"});
  ProcessResult result = run(arguments);
  EXPECT_EQ(result.status, status) << command << '\n' << result.out << result.err;
  return result.out + result.err;
}

std::string Packaging::publishSources() const {
  expect(0, {"git", "init", "--quiet", "--bare", "--initial-branch=main", "origin.git"});
  llvm::StringRef build = FENCELINT_BINARY_DIR;
  if (isWithin(build, FENCELINT_SOURCE_DIR) && build.consume_front(FENCELINT_SOURCE_DIR))
    write("origin.git/info/exclude", build);

  std::string repository = "--git-dir=" + path("origin.git");
  expect(0, {"git", repository, "--work-tree=.", "add", "--all"}, FENCELINT_SOURCE_DIR);
  expect(0, {"git", repository, "--work-tree=.", "commit", "--quiet", "--message=Sources"},
         FENCELINT_SOURCE_DIR);
  return "file://" + path("origin.git");
}

bool Packaging::exists(llvm::StringRef name) const { return llvm::sys::fs::exists(path(name)); }

} // namespace fencelint::test
