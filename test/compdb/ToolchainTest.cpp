#include "test/compdb/Project.h"

#include "llvm/Support/FileSystem.h"

namespace fencelint::test {
namespace {

using testing::ElementsAre;

class Toolkit : public Project {};

TEST_F(Toolkit, CondasLayoutIsFoundFromItsCompiler) {
  write("env/targets/sbsa-linux/include/cuda_runtime_api.h", "#define CUDART_VERSION  12090\n");
  write("env/bin/nvcc", "");
  ASSERT_FALSE(llvm::sys::fs::setPermissions(path("env/bin/nvcc"), llvm::sys::fs::owner_all));
  Toolchain found = llvm::cantFail(findToolchain("", path("env/bin/nvcc")));
  EXPECT_EQ(found.nvcc, path("env/bin/nvcc"));
  EXPECT_THAT(found.cudaIncludeDirs, ElementsAre(path("env/targets/sbsa-linux/include")));
  EXPECT_EQ(std::pair(found.cudaMajor, found.cudaMinor), std::pair(12U, 9U));
}

TEST_F(Toolkit, TheUsersChoiceIsFinal) {
  write("kit/include/cuda_runtime_api.h", "#define CUDART_VERSION 13010\n");
  EXPECT_EQ(load(withFlags({"--cuda-path=" + path("kit")})).toolchain().cudaRoot, path("kit"));
  EXPECT_THAT(llvm::toString(findToolchain(path("empty"), "").takeError()),
              testing::StartsWith("no CUDA toolkit in '" + path("empty")));
}

TEST_F(Toolkit, OwnFilesAreThoseOfTheCheckout) {
  Toolchain found = load(withFlags({})).toolchain();
  EXPECT_EQ(found.libraryInclude, realPath(FENCELINT_SOURCE_DIR "/lib/include"));
  EXPECT_EQ(found.preludeDir, realPath(FENCELINT_SOURCE_DIR "/rewriter/share"));
}

} // namespace
} // namespace fencelint::test
