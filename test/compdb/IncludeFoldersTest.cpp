#include "test/compdb/Project.h"

namespace fencelint::test {
namespace {

using testing::ElementsAre;

class IncludeFolders : public Project {
protected:
  Words guessed(llvm::StringRef given = "") const {
    Words flags =
        load({.paths = {path(given)}, .hasFlagSeparator = true}).inferred("a.cu").buildFlags;
    std::erase_if(flags, [](llvm::StringRef flag) { return !flag.contains('/'); });
    return flags;
  }
};

TEST_F(IncludeFolders, OnlyTheOneFolderThatHoldsANameIsAdded) {
  write("src/a.cu", "#include \"near.h\"\r\n # include <lib/far.h>\r\n#include \"twice.h\"\r\n"
                    "#include <cuda_runtime.h>\r\n#include <math.h>\r\n");
  for (const char *name : {"src/near.h", "x/near.h", "inc/lib/far.h", "x/twice.h", "y/twice.h",
                           "mock/cuda_runtime.h", "z/math.h"})
    write(name, "");
  EXPECT_THAT(guessed(), ElementsAre("-I" + path("inc")));
  EXPECT_THAT(load(withFlags({"-I/own"})).inferred("a.cu").buildFlags, ElementsAre("-I/own"));
}

TEST_F(IncludeFolders, ASingleFileFindsAnIncludeFolderAbove) {
  write("src/deep/a.cu", "#include \"p/api.h\"\n");
  write("include/p/api.h", "");
  EXPECT_THAT(guessed("src/deep/a.cu"), ElementsAre("-I" + path("include")));
}

TEST_F(IncludeFolders, ACopyOfALibraryIncludesItself) {
  write("copy/cub/cub.cuh", "#include <cub/config.cuh>\n");
  write("copy/cub/config.cuh", "");
  EXPECT_THAT(guessed("copy/cub"), ElementsAre("-I" + path("copy")));
}

TEST_F(IncludeFolders, AGuessHidesNoSystemHeader) {
  write("src/a.cu", "#include <signal.h>\n#include \"error.h\"\nint a = OWN;\n");
  write("my util/signal.h", "#error not the system's\n");
  write("my util/error.h", "#define OWN 1\n");
  CommandSource source = load(withFlags({}));
  EXPECT_EQ(parse(source, source.inferred(path("src/a.cu")), "sm_90"), "");
  EXPECT_EQ(build(source.inferred(path("src/a.cu"))), "");
}

} // namespace
} // namespace fencelint::test
