// Code that nvcc accepts and Clang, left to itself, does not.

#include "test/support/Workspace.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;

class NvccDialect : public Workspace {
protected:
  ProcessResult migrate(llvm::StringRef prologue, llvm::StringRef statements) const {
    write("a.cu",
          (prologue + "\n__global__ void kernel(int *p) {" + statements + " atomicAdd(p, 1); }\n")
              .str());
    return fencelint({"migrate", "--verify"});
  }

  void expectMigrates(llvm::StringRef prologue, llvm::StringRef statements) const {
    ProcessResult result = migrate(prologue, statements);
    EXPECT_EQ(result.status, 0) << result.out << result.err;
    EXPECT_THAT(read("a.cu"), HasSubstr("fetch_add"));
  }
};

TEST_F(NvccDialect, SharedDataWithAConstructor) {
  expectMigrates("struct Gate { int state = 0; };", "__shared__ Gate gate; gate.state = *p;");
}

TEST_F(NvccDialect, AHostFunctionWithABranchForTheDevice) {
  expectMigrates("inline int zeros(int x) {\n#ifdef __CUDA_ARCH__\n  return __clz(x);\n#else\n"
                 "  return __builtin_clz(x);\n#endif\n}",
                 "");
}

TEST_F(NvccDialect, AHostCallInAFunctionForBothSides) {
  expectMigrates("void note();\n"
                 "template <class T> __host__ __device__ void both(T) { if (false) note(); }",
                 "both(p);");
}

TEST_F(NvccDialect, AHostCallInAKernelIsStillAnError) {
  ProcessResult result = migrate("void note();", "note();");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("a.cu: note: not analysed"));
}

TEST_F(NvccDialect, AKernelThatLaunchesKernelsNeedsNoFlag) {
  expectMigrates("__global__ void child() {}", "child<<<1, 1>>>();");
}

TEST_F(NvccDialect, SpacesInALaunchsBracketsStay) {
  std::string prologue = R"(
    template <class T> void operator<<(T, T);
    struct Box { friend void operator<< <Box>(Box, Box); };
    template <class T> __global__ void fill() {}
    template <class T> struct Of { static const int size = 1; };
    #define NOTHING ()
    void byMacro() { fill<int> << <1, 1 >> > NOTHING; }
    template <class T> int one() { return 1; }
    void called() { fill<int> << <one<Of<Of<int>> >(), 1 >> > (); }
    void nested() { fill<int> << <Of<Of<Of<int>> >::size, 1 >> > (); }
    void launch(int n) { fill<int> << <n >> 5, 32 >> > (); fill<Box><<<1, 1 >> >(); })";
  expectMigrates(prologue, "");
  EXPECT_THAT(read("a.cu"), HasSubstr(prologue));
}

TEST_F(NvccDialect, ExtendedLambdasAndHostConstexprNeedNoFlag) {
  expectMigrates("constexpr int twice(int n) { return 2 * n; }\n"
                 "void host() { auto one = [] __device__() { return 1; }; }",
                 "*p = twice(*p);");
}

TEST_F(NvccDialect, OnePercentSignBeforeASpecialRegister) {
  expectMigrates("", R"(asm("mov.u32 %0, %laneid;" : "=r"(*p));)");
}

TEST_F(NvccDialect, DeclarationsThatDisagreeOnWhereAFunctionRuns) {
  expectMigrates("__host__ __device__ int one();\n__device__ int one() { return 1; }\n"
                 "template <class T> struct Box { __host__ __device__ T get(); };\n"
                 "template <class T> __device__ T Box<T>::get() { return 2; }",
                 "*p = one() + Box<int>().get();");
}

TEST_F(NvccDialect, AFunctionThatIsStaticOnlyInItsDefinition) {
  expectMigrates("extern \"C\" {\n__host__ __device__ int one();\nstatic __device__ int one() { "
                 "return 1; }\n}\n"
                 "__device__ int two();\nstatic __device__ int two() { return 2; }",
                 "*p = one() + two();");
}

TEST_F(NvccDialect, AMacrosParameterMayBeCalledPragma) {
  expectMigrates("#define TEXT(pragma) #pragma", "*p = sizeof TEXT(unroll);");
}

TEST_F(NvccDialect, MisplacedQualifiers) {
  expectMigrates(
      "typedef int Index;\n__device__ int first(const __restrict__ Index *all) { return *all; }",
      "__device__ __shared__ int cell; cell = first(p); __syncthreads(); p[1] = cell;");
}

TEST_F(NvccDialect, AMacroThatExpandsToAPragma) {
  expectMigrates("#define UNROLL #pragma unroll",
                 "\nUNROLL\nfor (int i = 0; i < 2; ++i) p[i] = i;\nUNROLL 2\nfor (int i = 0; i < "
                 "4; ++i) p[i] += i;");
}

} // namespace
} // namespace fencelint::test
