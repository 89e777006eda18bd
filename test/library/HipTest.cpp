// The HIP back end, as far as a compiler can show it: nothing here runs on an AMD GPU.

#include "test/library/Library.h"

#include "llvm/Support/FormatVariadic.h"

namespace fencelint::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

struct Expectation {
  std::string statement;
  std::string instruction; ///< A regular expression for LLVM's IR.
};

void addExpectations(std::vector<Expectation> &all, const std::string &scope,
                     const std::string &syncScope) {
  for (const std::string order : {"relaxed", "acquire", "release", "acq_rel", "seq_cst"}) {
    const auto add = [&](const std::string &call, const std::string &instruction) {
      all.push_back({llvm::formatv("atomic_{0}{1}, scoped::{2})", call, order, scope),
                     instruction + syncScope + " " + (order == "relaxed" ? "monotonic" : order)});
    };
    // Nothing may stand between the last operand and the order but the scope expected.
    const std::string operands = " ptr[^,]*(, [a-z0-9]+ %[a-z0-9.]+)*";
    for (const auto &[function, operation] : {std::pair{"add", "add"},
                                              {"and", "and"},
                                              {"or", "or"},
                                              {"xor", "xor"},
                                              {"min", "umin"},
                                              {"max", "umax"},
                                              {"exchange", "xchg"}})
      add(function + std::string("(p, a, "), "atomicrmw " + (operation + operands));
    add("cas(p, a, b, ", "cmpxchg" + operands);
    if (order != "release" && order != "acq_rel")
      add("load(p, ", "load atomic i32, ptr( addrspace\\(1\\))? %[a-z0-9.]+");
    if (order != "acquire" && order != "acq_rel")
      add("store(p, a, ", "store atomic i32 [^,]+, ptr( addrspace\\(1\\))? %[a-z0-9.]+");
    if (order != "relaxed")
      add("thread_fence(", "fence");
  }
}

using Hip = Library;

TEST_F(Hip, KeepsEachOrderAndScope) {
  std::vector<Expectation> all;
  addExpectations(all, "block", " syncscope\\(\"workgroup\"\\)");
  addExpectations(all, "device", " syncscope\\(\"agent\"\\)");
  addExpectations(all, "system", "");
  std::string code = "#include <scoped/atomic.h>\nusing namespace scoped;\n";
  for (const auto &[index, expected] : llvm::enumerate(all))
    code += "extern \"C\" __attribute__((global)) void kernel" + std::to_string(index) +
            "(unsigned *p, unsigned a, unsigned b) { " + expected.statement + "; }\n";
  write("kernels.hip", code);

  const ProcessResult result =
      compile({Compiler::Hip}, {"--cuda-device-only", "-Wno-unused-parameter", "-O1", "-S",
                                "-emit-llvm", "kernels.hip", "-o-"});
  ASSERT_TRUE(succeeds(result));
  for (const auto &[index, expected] : llvm::enumerate(all)) {
    const std::string start = "@kernel" + std::to_string(index) + "(";
    EXPECT_THAT(llvm::StringRef(result.out).split(start).second.split("\n}").first.str(),
                ContainsRegex(expected.instruction))
        << expected.statement;
  }
}

TEST_F(Hip, TakesTheWholeApiToAssembly) {
  const ProcessResult result = compile({Compiler::Hip}, {"--cuda-device-only", "-std=c++14", "-O1",
                                                         "-S", source("whole_api.cu"), "-o-"});
  ASSERT_TRUE(succeeds(result));
  EXPECT_THAT(result.out, HasSubstr("amdgcn-amd-amdhsa--gfx90a"));
  EXPECT_THAT(result.out, HasSubstr("global_atomic_cmpswap"));
  EXPECT_THAT(result.out, Not(HasSubstr("__atomic_"))); // There is no libatomic to call.
}

} // namespace
} // namespace fencelint::test
