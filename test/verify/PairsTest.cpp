#include "rewriter/verify/Pairs.h"
#include "test/support/Workspace.h"

namespace fencelint::test {
namespace {

using enum JobResult::Outcome;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string storeValue = "__global__ void k(int *p) { *p = VALUE; }\n";

class Pairs : public Workspace {
protected:
  llvm::Expected<std::vector<JobResult>> verify(llvm::StringRef before, llvm::StringRef after,
                                                std::vector<std::string> flags = {}) const {
    if (flags.empty() || !flags[0].starts_with("-gencode"))
      flags.emplace_back("-arch=sm_80");
    auto commands = CommandSource::load({{path(after)}, "", "", std::move(flags), true});
    if (!commands)
      return commands.takeError();
    return verifyPair(path(before), path(after), *commands, {2});
  }

  void writeValues(const std::string &name) const {
    write("old/" + name, "#define VALUE 1\n");
    write("new/" + name, "#define VALUE 2\n");
  }

  void writeBoth(const std::string &name, const std::string &text) const {
    write("old/" + name, text);
    write("new/" + name, text);
  }
};

TEST_F(Pairs, FilesMayHaveAnyNamesAndEveryArchitectureCounts) {
  std::string kernel = "#include <cassert>\nnamespace { __global__ void k(int *p) { assert(*p);\n";
  std::string end = "} }\nvoid *used = (void *)k;\n";
  write("a.cu.orig", kernel + end);
  write("longer name.cu",
        "// new\n" + kernel + "#if __CUDA_ARCH__ >= 900\n*p = 1;\n#endif\n" + end);
  auto results = llvm::cantFail(
      verify("a.cu.orig", "longer name.cu",
             {"-gencode=arch=compute_80,code=sm_80", "-gencode=arch=compute_90,code=sm_90"}));
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[0].outcome, Identical) << results[0].error;
  EXPECT_EQ(results[0].identicalKernels, 1U);
  EXPECT_EQ(results[1].outcome, Different) << results[1].error;
}

TEST_F(Pairs, FilesSeeTheirOwnNeighbours) {
  writeValues("value.h");
  writeBoth("src/k.cu", "#include \"../value.h\"\n" + storeValue);
  EXPECT_EQ(llvm::cantFail(verify("old/src/k.cu", "new/src/k.cu")).at(0).outcome, Different);
}

TEST_F(Pairs, TreesSeeTheirOwnIncludeFolders) {
  writeValues("my include/value.h");
  writeBoth("k.cu", "#include <value.h>\n" + storeValue);
  write("old/only.cu", "");
  for (const std::string &flag :
       {"-I" + path("old/my include"), "-Xcompiler=-idirafter'" + path("new/my include") + "'"}) {
    auto results = llvm::cantFail(verify("old", "new", {flag}));
    ASSERT_EQ(results.size(), 2U);
    EXPECT_THAT(results[0].differences, ElementsAre("kernel 'k(int*)' differs in instructions"))
        << results[0].error;
    EXPECT_THAT(results[1].differences, ElementsAre("the file is only in the old version"));
  }
}

TEST_F(Pairs, HeadersAreAlignedEvenInNestedTrees) {
  std::string header = "#include <cassert>\n__global__ void k(int *p) { assert(*p); }\n";
  write("tree/backup/include/k.h", header);
  write("tree/include/k.h", "#include <scoped/atomic.h>\n" + header);
  write("tree/backup/k.cu", "#include <k.h>\n");
  write("tree/k.cu", "#include <k.h>\n");
  auto results = llvm::cantFail(verify("tree/backup", "tree", {"-I" + path("tree/include")}));
  ASSERT_EQ(results.size(), 1U);
  EXPECT_EQ(results[0].outcome, Identical) << results[0].error;
}

TEST_F(Pairs, ReadingTheOtherTreesHeaderIsAFailure) {
  writeValues("value.h");
  writeBoth("k.cu", "#include \"" + path("new/value.h") + "\"\n" + storeValue);
  JobResult result = llvm::cantFail(verify("old", "new")).at(0);
  EXPECT_EQ(result.outcome, Failed);
  EXPECT_THAT(result.error, HasSubstr("in place of its own"));
}

TEST_F(Pairs, NothingToCompareIsAnError) {
  writeValues("value.h");
  EXPECT_THAT(llvm::toString(verify("old", "new").takeError()), HasSubstr("no CUDA files"));
  EXPECT_THAT(llvm::toString(verify("old/value.h", "new").takeError()), HasSubstr("with a folder"));
  EXPECT_THAT(llvm::toString(verify("absent", "new").takeError()), HasSubstr("absent' is not"));
}

} // namespace
} // namespace fencelint::test
