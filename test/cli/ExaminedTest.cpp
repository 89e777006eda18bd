// Exit status 0 means that everything was examined, or named as passed over.

#include "test/gate/Gate.h"
#include "test/support/Samples.h"

namespace fencelint::test {
namespace {

using Examined = Command;

const std::string plainSpin = R"(__global__ void k(int *flag, int *data) {
  if (blockIdx.x == 0) {
    *flag = 1;
  } else {
    while (*flag == 0) {}
    data[blockIdx.x] = 1;
  }
}
)";

TEST_F(Examined, AUnitWithNoAtomicIsStillParsed) {
  write("a.cu", plainSpin);
  EXPECT_THAT(exits(1, {"check"}), HasSubstr("fencelint-plain-access"));
  write("a.cu", "__global__ void k() { int x = ; }\n");
  EXPECT_THAT(exits(2, {"check"}), HasSubstr("a.cu:1:31: error: expected expression"));
}

TEST_F(Examined, AStrayCharacterHidesNothing) {
  write("a.cu", "int a; @\n" + std::string(legacy));
  EXPECT_THAT(exits(2, {"check"}), HasSubstr("a.cu:1:8: error"));
}

TEST_F(Examined, AFailingFileShowsItsFirstErrors) {
  std::string text;
  for (char name = 'A'; name <= 'H'; ++name)
    text += std::string{name} + "Type x" + name + ";\n";
  write("a.cu", text);
  EXPECT_THAT(exits(2, {"check"}), testing::AllOf(HasSubstr("'AType'"), HasSubstr("'EType'"),
                                                  HasSubstr("and 3 more errors")));
}

TEST_F(Examined, AHeaderThatNoUnitReachesIsExaminedAfterItsMigrationToo) {
  write("a.cu", "int main() {}\n");
  write("relay.hpp", handOff(""));
  describe({"nvcc -c a.cu"});
  EXPECT_THAT(exits(1, {"migrate"}), HasSubstr("rewrote 3 calls"));
  EXPECT_THAT(exits(1, {"check"}), testing::ContainsRegex("relay.hpp:.*fencelint-missing-release"));
}

TEST_F(Examined, DeviceCodeBehindTheProjectsOwnMacroIsFound) {
  write("port.h", "#define KERNEL __global__\n");
  write("spin.h", "#include \"port.h\"\nKERNEL void k(int *p) { Unknown u; }\n");
  EXPECT_THAT(exits(2, {"check"}), HasSubstr("spin.h: note: not analysed"));
}

TEST_F(Examined, EveryDatabaseEntryIsExaminedOrNamed) {
  write("src/kernel.gpu", plainSpin);
  write("src/port.hip", plainSpin);
  write("elsewhere/linked.cu", plainSpin);
  std::filesystem::create_symlink("../elsewhere/linked.cu", path("src/linked.cu"));
  describe({"nvcc -x cu -c src/kernel.gpu", "hipcc -c src/port.hip", "nvcc -c src/linked.cu",
            "nvcc -c src/gone.cu"});
  EXPECT_THAT(exits(2, {"check", "src"}),
              testing::AllOf(testing::ContainsRegex("kernel.gpu:.*plain-access"),
                             HasSubstr("passed over src/port.hip: "),
                             HasSubstr("passed over src/linked.cu: a link leads out"),
                             HasSubstr("src/gone.cu: note: not analysed")));
}

TEST_F(Examined, NvccIsFoundWhereverItStandsInACommand) {
  write("a.gpu", "#ifdef ON\n" + plainSpin + "#endif\n");
  for (const char *command :
       {"timeout 60 nvcc -DON -x cu -dc a.gpu",
        "python3 wrap.py nvcc -DON -x cu a.gpu",
        "export NVCC_APPEND_FLAGS=-DON && nvcc -x cu -c a.gpu",
        "export A=1; nvcc -DON -x cu -c a.gpu",
        "bash ./nvcc_wrapper -DON -I 'gcc 12/include' -x cu -c a.gpu",
        "bash --noprofile -c 'nvcc -DON -x cu -c a.gpu' a.gpu",
        "eval 'nvcc -DON -x cu -c' a.gpu",
        "nvcc -DON -x cu -c a.gpu && nvcc -include gone.h -x cu -M a.gpu",
        "nvcc -include gone.h -x cu -c data.gpu && nvcc -DON -x cu -c a.gpu",
        "pushd nowhere && popd && nvcc -DON -L$LIB -o $OUT -x cu a.gpu",
        "echo Compiling a.gpu; nvcc -DON -x cu -c a.gpu",
        "nvcc -x cu -M a.gpu&&nvcc -DON -x cu -c a.gpu",
        "nvcc -DON -x cu -c a.gpu && nvcc -x cu -c a.gpu",
        "cd . && env bash +x -euo pipefail -c 'nvcc -DON -x cu -c a.gpu | cat' a.gpu",
        "(cd nowhere; export NVCC_APPEND_FLAGS=-UON) && nvcc -DON -x cu -c a.gpu",
        "NVCC_APPEND_FLAGS=-DON; export NVCC_APPEND_FLAGS; nvcc -x cu -c a.gpu",
        "NVCC_APPEND_FLAGS=-DON ./sccache.sh nvcc -x cu -c a.gpu",
        "nvcc -DON '-DPRICE=$five' -x cu -c a.gpu",
        "nvcc_wrapper -DON -Iport/nvcc -I port/nvcc -x cu -c a.gpu",
        "sh -c 'exec nvcc -DON \"$@\"' sh -x cu -c a.gpu",
        "sh -c 'exec \"$@\" -DON' sh nvcc -x cu -c a.gpu",
        "sh -c 'nvcc $0 -x cu -c $1' -DON a.gpu",
        "sh -c 'NVCC_APPEND_FLAGS=-DON nvcc -x cu -c a.gpu' a.gpu",
        "{ export NVCC_APPEND_FLAGS=-DON; } && nvcc -x cu -c a.gpu",
        "export NVCC_APPEND_FLAGS=-DON\nnvcc -x cu -c a.gpu",
        "export NVCC_APPEND_FLAGS=-UON; unset NVCC_APPEND_FLAGS; nvcc -DON -x cu -c a.gpu",
        "export NVCC_APPEND_FLAGS=-UON; env -i nvcc -DON -x cu -c a.gpu",
        "if test -f a.o; then export A=1; rm a.o; fi; nvcc -DON -x cu -c a.gpu",
        "cd nowhere && cmake -E chdir .. nvcc -DON -x cu -c a.gpu",
        "nvcc -DON -x cu -c a.gpu > $LOG # -UON a.gpu",
        "nvcc -Xcompiler=-Xpreprocessor,-DON -x cu -c a.gpu",
        "ctest --launch --language CUDA -- clang++ -DON -x cuda -c a.gpu",
        "nvcc -DON -Xlinker -rpath -Xlinker '$ORIGIN' -x cu a.gpu"}) {
    describe({command});
    EXPECT_THAT(exits(1, {"check"}), HasSubstr("plain-access")) << command;
  }
  write("compile_commands.json", R"([{"directory": ".", "file": "a.gpu",
      "arguments": ["bash", "-ec", "nvcc -DON -x cu -c a.gpu"]}])");
  EXPECT_THAT(exits(1, {"check"}), HasSubstr("plain-access"));
}

TEST_F(Examined, EachSourceOfAStepGetsItsFlags) {
  write("a.cu", "#ifdef ON\n" + plainSpin + "#endif\n");
  write("b.cu", "__global__ void other() {}\n");
  write("first.h", "");
  describe({"nvcc -c b.cu", "cp a.cu saved && nvcc -DON -ptx a.cu && touch first.h"});
  EXPECT_THAT(exits(1, {"check"}), HasSubstr("plain-access"));
}

TEST_F(Examined, AFileThatBorrowsItsFlagsIsNamed) {
  write("a.cu", "__global__ void first() {}\n#ifdef ON\n" + plainSpin + "#endif\n");
  write("b.cu", "__global__ void other() {}\n");
  for (const Words &commands :
       {Words{"nvcc -c b.cu"}, Words{"nvcc -c b.cu", "python3 cc.py -DON a.cu"}}) {
    describe(commands);
    EXPECT_THAT(exits(0, {"check"}),
                testing::AllOf(HasSubstr("a.cu: what only its own flags switch on"),
                               Not(HasSubstr("b.cu"))));
  }
}

TEST_F(Examined, WhatUnrecordedFlagsCouldSwitchOnIsNamed) {
  write("a.cu", "__global__ void first() {}\n#if MODE == 2\n" + plainSpin + "#endif\n");
  describe({"./wrapper nvcc -c a.cu"});
  EXPECT_THAT(exits(0, {"check"}), HasSubstr("1 branch that these flags leave off (MODE)"));
  EXPECT_THAT(exits(1, {"check", "-p", ".", "--", "-DMODE=2"}), Not(HasSubstr("leave off")));
}

TEST_F(Examined, ABranchThatOnlyTheHostsPassTakesIsCounted) {
  for (const char *start : {"#if __CUDA_ARCH__ < 900", "#if __CUDA_ARCH__ >= 900\n#else",
                            "#if defined(__CUDA_ARCH__) && !defined(PORTABLE)\n#else"}) {
    write("a.cu", "__global__ void first() {}\n" + (start + ("\n" + plainSpin)) + "#endif\n");
    EXPECT_THAT(exits(0, {"check"}), HasSubstr("1 branch that these flags leave off")) << start;
  }
  write(
      "a.cu",
      "__global__ void first() {}\n#ifdef __CUDA_ARCH__\n#else\n#if ON\nint i;\n#endif\n#endif\n");
  EXPECT_THAT(exits(0, {"check"}), Not(HasSubstr("leave off")));
}

TEST_F(Examined, ANamedUnitIsAlsoSeenThroughTheUnitsThatIncludeIt) {
  write("a.cu", "template <class T> __global__ void wait(T *flag) { while (*flag == 0) {} }\n");
  write("headers/all.cuh", "#include \"../a.cu\"\n");
  std::filesystem::create_symlink("a.cu", path("alias.h"));
  write("common/part.h", "#include \"a.cu\"\n");
  std::filesystem::create_symlink("common/part.h", path("part.h"));
  for (const auto &[include, flags] :
       std::vector<std::pair<std::string, std::string>>{{"#include <all.cuh>", "-Iheaders"},
                                                        {"#include <all.cuh>", "-isystem headers"},
                                                        {"#include \"alias.h\"", ""},
                                                        {"#include \"part.h\"", ""},
                                                        {"#include PART", "-DPART='<a.cu>' -I."},
                                                        {"", "-include a.cu"}}) {
    write("b.cu", include + "\ntemplate __global__ void wait(int *);\n");
    describe({"nvcc -c a.cu", "nvcc " + flags + " -c b.cu"});
    EXPECT_THAT(exits(1, {"check", "a.cu"}), HasSubstr("plain-access")) << include << flags;
  }
}

TEST_F(Examined, ACommandsOwnIncludePathCounts) {
  write("settings/on.h", "");
  write("a.cu", "#if __has_include(<on.h>)\n" + plainSpin + "#endif\n");
  for (const char *command :
       {"CPATH=settings nvcc -c a.cu", "export CPATH=settings; CPATH=other:$CPATH nvcc -c a.cu",
        "CPATH=settings; export CPATH=${CPATH}:other; nvcc -c a.cu"}) {
    describe({command});
    EXPECT_THAT(exits(1, {"check"}), HasSubstr("plain-access")) << command;
  }
}

TEST_F(Examined, FlagsThatOnlyAShellKnowsAreAnError) {
  write("a.cu", "__global__ void k() {}\n");
  for (const auto &[command, word] : std::vector<std::pair<std::string, std::string>>{
           {"nvcc $FLAGS -c a.cu", "$FLAGS"},
           {"nvcc -D$FLAGS -c a.cu", "$FLAGS"},
           {"cd $FLAGS && nvcc -c a.cu", "$FLAGS"},
           {"sh -c 'nvcc --version; nvcc -c $FLAGS' _ a.cu", "$FLAGS"},
           {"NVCC_APPEND_FLAGS=$FLAGS nvcc -c a.cu", "$FLAGS"},
           {"CPATH=$HOME/include nvcc -c a.cu", "$HOME/include"},
           {"sh -c '\"$NVCC\" \"$@\"' sh a.cu", "$NVCC"},
           {". ./flags.sh && nvcc -c a.cu", "."},
           {"set -a; NVCC_APPEND_FLAGS=-DON; nvcc -c a.cu", "set"},
           {"if test -f on; then export NVCC_APPEND_FLAGS=-DON; fi; nvcc -c a.cu", "export"},
           {"test -f off || { true; cd on; }; nvcc -c a.cu", "cd"},
           {"cat flags | xargs nvcc -c a.cu", "xargs"},

           {"export NVCC_APPEND_FLAGS+=' -DON'; nvcc -c a.cu", "-DON"},
           {"test -f on && export NVCC_APPEND_FLAGS=-DON; nvcc -c a.cu", "export"},
           {"nvcc -M a.cu && ./build.sh a.cu", "./build.sh"}}) {
    describe({command});
    EXPECT_THAT(exits(2, {"check"}), HasSubstr(word + "', which only a shell could follow"))
        << command;
  }
}

TEST_F(Examined, DeviceCodeThatNoPassReadsIsNamed) {
  write("gcc.cu", "__global__ void first() {}\n#if __GNUC__ >= 8\n" + plainSpin + "#endif\n");
  write("other.cu", "#ifdef __clang__\n__global__ void k() {}\n#else\n" + plainSpin + "#endif\n");
  write("off.cu", "#ifdef USE_GPU\n" + plainSpin + "#endif\n");
  write("fine.cu", "#ifndef __clang__\n#define HINT __restrict__\n#endif\n__global__ void k() {}\n"
                   "#ifndef __GNUC__\n__global__ void trace() {}\n#endif\n");
  EXPECT_THAT(exits(0, {"check"}),
              testing::AllOf(HasSubstr("gcc.cu: the branch at line 2 depends on the compiler"),
                             HasSubstr("other.cu: the branch at line 3 depends on the compiler"),
                             HasSubstr("off.cu: all its device code is in branches that are off"),
                             Not(HasSubstr("fine.cu"))));
}

TEST_F(Examined, ABranchOnTheProjectsOwnNameForTheCompilerIsNamed) {
  write("a.cu", "#if defined(__clang__)\n#define BY_CLANG\n#else\n#define BY_NVCC 1\n#endif\n"
                "__global__ void first() {}\n#if BY_NVCC\n" +
                    plainSpin + "#endif\n");
  EXPECT_THAT(exits(0, {"check"}), HasSubstr("a.cu: the branch at line 7 depends on the compiler"));
}

TEST_F(Examined, AFolderThatIsLeftOutIsNamedForAKernelInAPlainHeader) {
  write("third/spin.h", plainSpin);
  write("a.cu", "#include <spin.h>\n");
  EXPECT_THAT(exits(0, {"check", "--", "-isystem", "third"}), HasSubstr("passed over third"));
}

TEST_F(Examined, AHostSourceThatOnlyLooksLikeCudaIsNoError) {
  write("a.cu", "__global__ void k() {}\n");
  write("sum.cpp", "#include <some/library.h>\nint blockIdx;\n");
  EXPECT_THAT(exits(0, {"check"}), HasSubstr("passed over sum.cpp"));
  write("sum.cpp", "#include <some/library.h>\n__global__ void k() {}\n");
  EXPECT_THAT(exits(2, {"check"}), HasSubstr("sum.cpp: note: not analysed"));
  write("spin.cuh", plainSpin);
  write("sum.cpp", "#include <some/library.h>\n#include \"spin.cuh\"\nint blockIdx;\n");
  EXPECT_THAT(exits(2, {"check"}), HasSubstr("sum.cpp: note: not analysed"));
}

TEST_F(Examined, EachFolderNeedsASource) {
  write("gpu/a.cu", "__global__ void k() {}\n");
  write("cpu/a.cpp", "int main() {}\n");
  write("empty/README", "");
  exits(0, {"check", "gpu", "cpu"});
  EXPECT_THAT(exits(2, {"check", "gpu", "empty"}), HasSubstr("examine in 'empty'"));
}

TEST_F(Examined, AThirdPartysUncalledFunctionCountsOnlyIfItCallsTheProjects) {
  git({"init", "-q"});
  write(".gitignore", "library/\n");
  write("library/run.h", "__device__ void run(int *flag) { wait(flag); }\n");
  write("a.cu",
        "__device__ void wait(int *flag) { while (*flag == 0) {} }\n#include \"library/run.h\"\n");
  EXPECT_THAT(exits(1, {"check"}), testing::ContainsRegex("a.cu:1:.*plain-access"));
}

TEST_F(Examined, AKernelThatWasGivenUpOnFailsUntilItIsAcceptedByName) {
  write("a.cu", tooLargeToAnalyse());
  EXPECT_THAT(exits(2, {"check"}), testing::AllOf(HasSubstr("[fencelint-not-analysed]"),
                                                  Not(HasSubstr("missing-acquire"))));
  exits(2, {"migrate"});
  exits(2, {"check", "--checks=-*,fencelint-missing-release"});
  exits(0, {"check", "--checks=-*,fencelint-legacy-*"});
  exits(0, {"check", "--checks=-fencelint-not-analysed"});
  exits(0, {"check", "--write-baseline=known"});
  exits(0, {"check", "--baseline=known"});
  write("a.cu", llvm::StringRef(tooLargeToAnalyse()).rtrim().str() +
                    " // NOLINT(fencelint-not-analysed)\n");
  exits(0, {"check"});
}

} // namespace
} // namespace fencelint::test
