// A misuse gives one error, which says what is wrong and leads to the user's line.

#include "test/library/Library.h"

#include "llvm/ADT/StringExtras.h"

namespace fencelint::test {
namespace {

using testing::AllOf;
using testing::AnyOf;
using testing::HasSubstr;

/// A compiler reports a failed template once, so no two misuses in a file are the same call.
struct Misuse {
  std::string statement;
  std::string message;
};

constexpr const char *noOperation = "this operation does not exist";
constexpr const char *badType = "the object needs a trivially copyable type";

const std::vector<Misuse> onEveryTarget = {
    {"atomic_ref(*i).fetch_add(1, relaxed)", "name a scope"},
    {"atomic_sub(i, 1, relaxed)", "name a scope"},
    {"atomic_ref(*i, 2).load(relaxed)", "name a scope"},
    {"atomic_thread_fence(seq_cst, 2)", "name a scope"},
    {"atomic_or(i, 1, device, relaxed)", "name a scope"},
    {"atomic_ref(*i, device).fetch_add(1)", "name an order"},
    {"atomic_ref(*i, device).exchange(1, device)", "name an order"},
    {"atomic_ref(*i, device).compare_exchange_strong(i[1], 1)", "name an order"},
    {"atomic_add(i, 1, 0, device)", "name an order"},
    {"atomic_ref(*i, device).load(release)", "a load takes"},
    {"atomic_load(i, acq_rel, device)", "a load takes"},
    {"atomic_ref(*i, device).store(1, acq_rel)", "a store takes"},
    {"atomic_store(i, 1, acquire, device)", "a store takes"},
    {"atomic_ref(*i, device).compare_exchange_weak(i[1], 1, acq_rel, release)",
     "a failed compare-exchange takes"},
    {"atomic_ref(*(float *)i, device).fetch_and(1, relaxed)", noOperation},
    {"atomic_ref(*i, device).fetch_inc(1, relaxed)", noOperation},
    {"atomic_ref(*(bool *)i, device).fetch_add(true, relaxed)", noOperation},
    {"atomic_sub((Level *)i, Level::high, relaxed, device)", noOperation},
    {"atomic_xor((int **)i, i, relaxed, device)", noOperation},
    {"atomic_add((void **)i, 1, relaxed, device)", noOperation},
    {"atomic_max((Bytes<4> *)i, {}, relaxed, device)", noOperation},
    {"atomic_ref(*(Bytes<32> *)i, device).load(relaxed)", badType},
    {"atomic_ref(*(Odd *)i, device).compare_exchange_strong(*(Odd *)i, {}, acquire)", badType},
    {"atomic_update((Owner *)i, [](Owner old) { return old; }, acquire, device)", badType},
    {"atomic_exchange((Owner *)i, {}, relaxed, device)", badType},
    {"atomic_ref(*(int (*)[2])i, device).load(relaxed)", "the object is an array"},
    {"atomic_ref(*(const int *)i, device).store(1, relaxed)", "a const object"},
    {"atomic_add((const long *)i, 1, relaxed, device)", "a const object"},
};

const std::vector<Misuse> belowHopper = {
    {"atomic_ref(*i, cluster).fetch_add(1, acq_rel)", "cluster scope needs sm_90"},
    {"atomic_thread_fence(seq_cst, cluster)", "cluster scope needs sm_90"},
    {"atomic_ref(*(Bytes<16> *)i, device).exchange({}, relaxed)", "a 16-byte access needs sm_90"},
    {"atomic_load((Bytes<16> *)i, relaxed, device)", "a 16-byte access needs sm_90"},
};

const std::vector<Misuse> systemScope = {
    {"atomic_ref(*i, scoped::system).fetch_add(1, relaxed)", "a read-modify-write at system scope"},
    {"atomic_max(i, 1, seq_cst, scoped::system)", "a read-modify-write at system scope"},
};

class Diagnostics : public Library {
protected:
  /// Compiles one statement a line, from `firstLine` on.
  ProcessResult compileStatements(const Target &target, const std::vector<std::string> &statements,
                                  Arguments options) const {
    write("misuse.cu", "#include \"" + source("types.h") + "\"\n" +
                           "struct Odd { char at[3]; }; struct Owner { int id; " +
                           (target.arch ? "__host__ __device__ " : "") + "~Owner() {} };\n" +
                           "using namespace scoped; " + (target.arch ? "__global__ " : "") +
                           "void misuse(int *i) {\n" + llvm::join(statements, ";\n") + ";\n}\n");
    if (target.compiler == Compiler::ClangCuda)
      options.insert(options.end(), {"--cuda-device-only", "-ferror-limit=0"});
    options.insert(options.end(),
                   {"-std=c++17", isNvcc(target) ? "-ptx" : "-fsyntax-only", "misuse.cu"});
    return compile(target, options);
  }

  void expectOneErrorEach(const Target &target, const std::vector<Misuse> &misuses,
                          const Arguments &options = {}) const {
    std::vector<std::string> statements;
    statements.reserve(misuses.size());
    for (const Misuse &misuse : misuses)
      statements.push_back(misuse.statement);
    const std::string errors = compileStatements(target, statements, options).err;
    const std::vector<std::string> all = reports(errors, target);
    EXPECT_EQ(all.size(), misuses.size()) << errors;
    for (const auto &[index, misuse] : llvm::enumerate(misuses))

      EXPECT_TRUE(llvm::any_of(all, testing::Matches(explains(misuse, firstLine + index))))
          << misuse.statement << " should give: " << misuse.message;
  }

private:
  static constexpr size_t firstLine = 4;

  static bool isNvcc(const Target &target) {
    return target.compiler == Compiler::Nvcc || target.compiler == Compiler::Nvcc12;
  }

  static testing::Matcher<std::string> explains(const Misuse &misuse, size_t line) {
    return AllOf(HasSubstr("scoped: " + misuse.message),
                 AnyOf(HasSubstr("line " + std::to_string(line) + " of misuse.cu"),
                       HasSubstr("misuse.cu:" + std::to_string(line) + ":")));
  }

  /// Each error's line with the way to it, which GCC prints before it and the others after.
  static std::vector<std::string> reports(llvm::StringRef errors, const Target &target) {
    llvm::SmallVector<llvm::StringRef> pieces;
    errors.split(pieces, ": error");
    std::vector<std::string> all;
    for (size_t index = 1; index < pieces.size(); ++index)
      all.push_back(
          target.compiler == Compiler::Gcc
              ? (pieces[index - 1].split('\n').second + pieces[index].split('\n').first).str()
              : pieces[index].str());
    return all;
  }
};

TEST_F(Diagnostics, CudaCompilersExplainEachMisuseOnce) {
  std::vector<Misuse> misuses = onEveryTarget;
  llvm::append_range(misuses, belowHopper);
  for (const Compiler compiler : {Compiler::Nvcc, Compiler::ClangCuda}) {
    SCOPED_TRACE(Target{compiler});
    expectOneErrorEach({compiler, 89}, misuses);
  }
}

TEST_F(Diagnostics, GccExplainsEachMisuseOnce) {
  expectOneErrorEach({Compiler::Gcc}, onEveryTarget);
}

TEST_F(Diagnostics, RefusesSystemScopeWhereTheHardwareLacksIt) {
  for (const int arch : {53, 62})
    expectOneErrorEach({Compiler::ClangCuda, arch}, systemScope);
}

// The macro comes after CUDA's own headers, which would take it to mean another host compiler.
TEST_F(Diagnostics, RefusesSystemScopeOnPascalUnderWindows) {
  write("windows.h", "#define _WIN32 1\n");
  const Arguments windows = {"-include", "windows.h"};
  expectOneErrorEach({Compiler::ClangCuda, 61}, systemScope, windows);
  EXPECT_TRUE(
      succeeds(compileStatements({Compiler::ClangCuda, 70}, {systemScope[0].statement}, windows)));
}

TEST_F(Diagnostics, LeavesTheTargetsLimitsToTheCheckWhenAnalysing) {
  std::vector<std::string> statements;
  for (const Misuse &misuse : llvm::concat<const Misuse>(systemScope, belowHopper))
    statements.push_back(misuse.statement);
  for (const char *define : {"-D__FENCELINT__", "-D__clang_analyzer__"})
    EXPECT_TRUE(succeeds(compileStatements({Compiler::ClangCuda, 50}, statements, {define})));
}
} // namespace
} // namespace fencelint::test
