#include "test/support/Workspace.h"

#include "llvm/Support/Program.h"

namespace fencelint::test {
namespace {

using Neovim = Workspace;

TEST_F(Neovim, ShowsAFindingAndAppliesItsQuickFix) {
  if (!llvm::sys::findProgramByName("nvim"))
    GTEST_SKIP() << "needs Neovim";
  write("count.cu", "__global__ void count(int *n) { atomicAdd(n, 1); }\n");
  std::string script = FENCELINT_SOURCE_DIR "/test/editor/quick-fix.lua";
  std::string server = FENCELINT_BINARY_DIR "/bin/fencelint-clangd";
  ProcessResult result = run({"env", "HOME=" + path(), "SERVER=" + server, "nvim", "--headless",
                              "--clean", "-n", "count.cu", "-S", script, "-c", "qall!"});
  EXPECT_THAT(result.out, testing::StartsWith("fencelint-legacy-atomic\n")) << result.err;
  EXPECT_THAT(result.out, testing::EndsWith("left: 0\n")) << result.err;
  EXPECT_THAT(read("count.cu"), testing::StartsWith("#include <scoped/atomic.h>\n"));
  EXPECT_THAT(read("count.cu"), testing::HasSubstr(".fetch_add(1"));
}

} // namespace
} // namespace fencelint::test
