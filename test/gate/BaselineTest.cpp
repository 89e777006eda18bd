#include "rewriter/support/TemporaryFolder.h"
#include "test/gate/Gate.h"
#include "test/support/Samples.h"

namespace fencelint::test {
namespace {

class Baseline : public Command {
protected:
  void accept() const {
    EXPECT_THAT(exits(0, {"check", "--write-baseline=known"}), HasSubstr("wrote"));
  }
  std::string gate(int status) const { return exits(status, {"check", "--baseline=known"}); }
};

TEST_F(Baseline, PassesKnownFindingsHoweverTheyMoveAndCountsRepeats) {
  write("a.cu", "__global__ void k(int *a) {\n  atomicAdd(a, 1);\n  atomicAdd(a, 1);\n}\n");
  accept();
  write("a.cu", "\xEF\xBB\xBF// moved\r\n__global__ void renamed(int *a) {\r\n  a[1] = 0;\r\n"
                "\tatomicAdd( a,\r\n  1 ); /* one */ atomicAdd(a, 1);\r\n}\r\n");
  EXPECT_THAT(gate(0),
              testing::AllOf(HasSubstr("passed 2 known findings"), Not(HasSubstr("stale"))));

  write("a.cu",
        "__global__ void k(int *a) { atomicAdd(a, 1); atomicAdd(a, 1); atomicAdd(a, 1); }\n");
  std::string third = gate(1);
  EXPECT_EQ(llvm::StringRef(third).count("warning:"), 1U);
  EXPECT_THAT(third, HasSubstr("the baseline has 2 findings like this one"));

  write("a.cu", legacy);
  EXPECT_THAT(gate(0), HasSubstr("no longer occurs: a.cu: atomicAdd(a,1)"));
}

TEST_F(Baseline, DeletingAFenceFailsEvenIfItsTwinIsMended) {
  write("a.cu", handOff("__threadfence();", "first") + handOff("", "second"));
  accept();
  write("a.cu", handOff("", "first") + handOff("__threadfence();", "second"));
  EXPECT_THAT(gate(1), testing::ContainsRegex("a.cu:5:5: warning: .*fencelint-missing-release"));
}

/// Publishes `early` behind the given fence, and `late` behind none.
std::string twoPayloads(const std::string &fence) {
  return "__global__ void k(int *early, int *late, int *ready, int *out) {\n"
         "  if (blockIdx.x == 0) {\n    *early = 1;\n    " +
         fence +
         "\n    *late = 2;\n    atomicExch(ready, 1);\n"
         "  } else {\n    while (atomicAdd(ready, 0) == 0) {}\n    __threadfence();\n"
         "    out[blockIdx.x] = *early + *late;\n  }\n}\n";
}

TEST_F(Baseline, DeletingAFenceFailsEvenIfItsSignalIsKnownForOtherData) {
  write("a.cu", twoPayloads("__threadfence();"));
  accept();
  gate(0);
  write("a.cu", twoPayloads(""));
  EXPECT_THAT(gate(1), HasSubstr("but not that it lacks a fence: *early=1"));

  accept();
  write("a.cu", twoPayloads("__threadfence(); // NOLINT"));
  EXPECT_THAT(gate(0), HasSubstr("passed 4 known")) << "a fault may shrink";
}

TEST_F(Baseline, DeletingAFenceWithinAMacroFails) {
  auto inMacro = [](const std::string &fence) {
    std::string text = twoPayloads("");
    size_t first = text.find("*early = 1");
    return "__device__ void put(int *to) { *to = 1; }\n#define FILL put(early); " + fence +
           " put(late);\n" + text.replace(first, text.find("atomicExch") - first, "FILL ");
  };
  write("a.cu", inMacro("__threadfence();"));
  accept();
  write("a.cu", inMacro(""));
  EXPECT_THAT(gate(1), HasSubstr("lacks a fence: *to=1 in FILL"));
}

TEST_F(Baseline, DeletingAFenceBetweenCallsThatStartAtOnePlaceFails) {
  auto filled = [](const std::string &fill) {
    std::string text = twoPayloads("");
    size_t first = text.find("*early = 1");
    return "template <class T> struct Later { int *to; __device__ ~Later() { *to = 1; } };\n"
           "struct Box { __device__ Box &put(int *to) { *to = 1; return *this; }\n"
           "  __device__ Box &seal() { __threadfence(); return *this; } };\n" +
           text.replace(first, text.find("atomicExch") - first, fill);
  };
  for (const auto &[fenced, unfenced] :
       {std::pair("{ Later<int> a{early}; } __threadfence(); { Later<char> b{late}; }",
                  "{ Later<int> a{early}; } { Later<char> b{late}; }"),
        std::pair("Box box; box.put(early).seal().put(late);",
                  "Box box; box.put(early).put(late);")}) {
    write("a.cu", filled(fenced));
    accept();
    write("a.cu", filled(unfenced));
    EXPECT_THAT(gate(1), HasSubstr("lacks a fence: *to=1")) << unfenced;
  }
}

TEST_F(Baseline, AnotherWayOutOfADestructorsScopeIsNothingNew) {
  auto filled = [](const std::string &wayOut) {
    std::string text = twoPayloads("");
    return "struct Later { int *to; __device__ ~Later() { *to = 1; } };\n"
           "__device__ void fill(int *to, int n) { Later last{to}; " +
           wayOut + " }\n" + text.replace(text.find("*early = 1"), 10, "fill(early, *out)");
  };
  write("a.cu", filled(""));
  accept();
  write("a.cu", filled("if (n) return;"));
  gate(0);
}

TEST_F(Baseline, ServesAnotherCheckoutAndAnyFolderOfIt) {
  write("one/src/a.cu", legacy);
  exits(0, {"check", "one", "--write-baseline=one/known"});
  exits(0, {"check", "one", "--write-baseline=outside"});
  write("tw\xC3\xB6 too/src/a.cu", legacy);
  write("tw\xC3\xB6 too/known", read("one/known"));
  exits(0, {"check", "tw\xC3\xB6 too/src", "--baseline=tw\xC3\xB6 too/known"});

  TemporaryFolder far = llvm::cantFail(TemporaryFolder::create());
  llvm::cantFail(writeFile(far.path() + "/one/src/a.cu", legacy));
  exits(0, {"check", far.path(), "--baseline=outside"});
}

TEST_F(Baseline, KeepsWhatARunDidNotLookAt) {
  for (const char *name : {"a.cu", "b.cu", "c.cu", "gone.cu"})
    write(name, legacy);
  accept();
  std::filesystem::remove(path("gone.cu"));
  write("c.cu", std::string("#include <absent.h>\n") + legacy);
  EXPECT_THAT(exits(0, {"check", "a.cu", "--baseline=known"}), Not(HasSubstr("stale")));
  EXPECT_THAT(exits(0, {"check", "a.cu", "--baseline=known", "--checks=-*-atomic"}),
              Not(HasSubstr("stale")));
  exits(2, {"check", "--exclude=b.cu", "--write-baseline=known"});
  EXPECT_THAT(read("known"), testing::AllOf(HasSubstr("a.cu"), HasSubstr("b.cu"), HasSubstr("c.cu"),
                                            Not(HasSubstr("gone.cu"))));
}

TEST_F(Baseline, KeepsAHeadersFaultsOnAPartialRun) {
  write("h.cuh", "template <class T> " + handOff(""));
  write("a.cu", "#include \"h.cuh\"\ntemplate __global__ void relay<int>(int *, int *, int *);\n");
  accept();
  exits(0, {"check", "--exclude=a.cu", "--write-baseline=known"});
  EXPECT_THAT(read("known"), HasSubstr("missing-release"));
}

TEST_F(Baseline, SurvivesNewBracesAndSplitStrings) {
  write("a.cu", "__global__ void k(int *a) { for (int i = 0; i < 2; ++i) if (a) atomicAdd(a, 1);\n"
                "  else if (atomicOr(a, sizeof \"ab\")) a[1] = 0; }\n");
  accept();
  write("a.cu",
        "__global__ void k(int *a) { for (int i = 0; i < 2; ++i) { if (a) { atomicAdd(a, 1); }\n"
        "  else { if (atomicOr(a, sizeof \"a\" \"b\")) { a[1] = 0; } } } }\n");
  EXPECT_THAT(gate(0), Not(HasSubstr("stale")));
}

TEST_F(Baseline, IsNotWrittenOverAPipeAndDoesNotPassAnEmptyFolder) {
  write("a.cu", legacy);
  run({"mkfifo", "pipe"});
  EXPECT_THAT(exits(2, {"check", "--write-baseline=pipe"}), HasSubstr("not a regular file"));
  EXPECT_TRUE(std::filesystem::is_fifo(path("pipe")));
  accept();
  std::filesystem::remove(path("a.cu"));
  EXPECT_THAT(gate(2), HasSubstr("found no CUDA source"));
}

TEST_F(Baseline, MergesInGit) {
  for (const char *name : {"a.cu", "m.cu", "z.cu"})
    write(name, legacy);
  git({"init", "-q", "-b", "main"});
  accept();
  git({"add", "."});
  git({"commit", "-qm", "all"});
  git({"branch", "other"});
  for (const auto &[branch, name] : {std::pair{"other", "a.cu"}, {"main", "z.cu"}}) {
    git({"checkout", "-q", branch});
    write(name, migrated);
    accept();
    git({"commit", "-qam", name});
  }
  git({"merge", "-q", "--no-edit", "other"});
  EXPECT_THAT(gate(0), testing::AllOf(HasSubstr("passed 1 known"), Not(HasSubstr("stale"))));
}

// Users have stored this text. It has to pass in every later release.
TEST_F(Baseline, OpensVersion1AsEditorsSaveIt) {
  write("src/a.cu", handOff(""));
  write("known",
        "\xEF\xBB\xBF"
        R"x({"fencelint-baseline": 1, "root": "."})x"
        "\r\n\r\n"
        R"x({"file": "src/a.cu", "check": "fencelint-legacy-atomic", "code": "atomicExch(ready,1)"}
{"file": "src/a.cu", "check": "fencelint-legacy-atomic", "code": "while(atomicAdd(ready,0)==0)"}
{"file": "src/a.cu", "check": "fencelint-legacy-fence", "code": "__threadfence()"}
{"file": "src/a.cu", "check": "fencelint-missing-release", "function": "relay", "code": "atomicExch(ready,1)"})x");
  EXPECT_THAT(gate(0), testing::AllOf(HasSubstr("passed 4 known"), Not(HasSubstr("stale")),
                                      HasSubstr("write the baseline again")));
}

TEST_F(Baseline, Version1PassesTheKernelsThatItsReleaseGaveUpOn) {
  write("a.cu", tooLargeToAnalyse());
  write("known", R"x({"fencelint-baseline": 1, "root": "."}
{"file": "a.cu", "check": "fencelint-missing-acquire", "code": "__global__ void huge(int*p)"})x");
  EXPECT_THAT(gate(0), testing::AllOf(HasSubstr("passed 1 known"), Not(HasSubstr("stale"))));
}

TEST_F(Baseline, RefusesABadFileAndLeavesItAlone) {
  EXPECT_THAT(gate(2), HasSubstr("known"));
  const std::string header = "{\"fencelint-baseline\": 1}\n";
  for (const auto &[text, cause] :
       {std::pair<std::string, std::string>{"int main() {}\n", "not a fencelint baseline"},
        {"{\"fencelint-baseline\": 2}\n", "format version 2"},
        {header + "<<<<<<< HEAD\n", "line 2: an unresolved merge"},
        {header + "{\"file\": \"a.cu\", \"che", "line 2: not an entry"},
        {header + std::string(1000000, '['), "line 2: not an entry"}}) {
    write("known", text);
    EXPECT_THAT(gate(2), HasSubstr(cause));
    exits(2, {"check", "--write-baseline=known"});
    EXPECT_TRUE(read("known") == text);
  }
}

} // namespace
} // namespace fencelint::test
