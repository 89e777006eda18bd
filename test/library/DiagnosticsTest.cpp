// A misuse gives one error, which says what is wrong and leads to the user's line.

#include "test/library/Library.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;

struct Misuse {
  std::string statement;
  std::string message;
};

TEST_F(Library, ExplainsEachMisuseOnce) {
  const std::vector<Misuse> misuses = {
      {"atomic_ref(*i).fetch_add(1, relaxed)", "name a scope"},
      {"atomic_thread_fence(seq_cst, 2)", "name a scope"},
      {"atomic_ref(*i, device).fetch_add(1)", "name an order"},
      {"atomic_ref(*i, device).exchange(1, device)", "name an order"},
      {"atomic_ref(*i, device).load(release)", "a load takes"},
      {"atomic_ref(*i, device).store(1, acq_rel)", "a store takes"},
      {"atomic_ref(*i, device).compare_exchange_weak(i[1], 1, acq_rel, release)",
       "a failed compare-exchange takes"},
      {"atomic_ref(*f, device).fetch_and(1, relaxed)", "this operation does not exist"},
      {"atomic_ref(*i, device).fetch_inc(1, relaxed)", "this operation does not exist"},
      {"atomic_ref(*(int4 *)i, device).exchange({}, relaxed)", "this operation does not exist"},
      {"atomic_ref(*(int3 *)i, device).load(relaxed)", "load and store need"},
      {"atomic_ref(*(const int *)i, device).store(1, relaxed)", "a const object"},
      {"atomic_thread_fence(seq_cst, cluster)", "cluster scope needs sm_90"},
  };
  std::string code = "#include <scoped/atomic.h>\n"
                     "using namespace scoped; __global__ void kernel(int *i, float *f) {\n";
  for (const Misuse &misuse : misuses)
    code += misuse.statement + ";\n";
  write("misuse.cu", code + "}\n");

  const std::string errors = nvcc({"-arch=sm_80", "-ptx", "misuse.cu"}).err;
  llvm::SmallVector<llvm::StringRef> reports;
  llvm::StringRef(errors).split(reports, ": error: ");
  ASSERT_EQ(reports.size(), misuses.size() + 1) << errors;
  int line = 3;
  for (const Misuse &misuse : misuses)
    EXPECT_THAT(reports, testing::Contains(testing::AllOf(
                             HasSubstr("scoped: " + misuse.message),
                             HasSubstr("line " + std::to_string(line++) + " of misuse.cu"))))
        << misuse.statement;
}

TEST_F(Library, RefusesSystemScopeWhereTheHardwareLacksIt) {
  write("system.cu", "#include <scoped/atomic.h>\n"
                     "__global__ void kernel(int *i) {\n"
                     "  scoped::atomic_ref(*i, scoped::system).fetch_add(1, scoped::relaxed);\n"
                     "}\n");
  const ProcessResult result =
      clangCuda({"--cuda-gpu-arch=sm_50", "--cuda-device-only", "-fsyntax-only", "system.cu"});
  EXPECT_THAT(result.err, HasSubstr("system scope needs sm_60"));
  EXPECT_THAT(result.err, HasSubstr("1 error generated"));
}

} // namespace
} // namespace fencelint::test
