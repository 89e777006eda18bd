// Uses that compile, and could then do the wrong thing in silence.

#include "test/library/Library.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using OddUses = Library;

TEST_F(OddUses, AKernelThatPassesAHostFunctionTraps) {
  write("update.cu", R"(#include <scoped/atomic.h>
struct Twice { SIDE int operator()(int value) const { return 2 * value; } };
__global__ void kernel(int *p) { scoped::atomic_update(p, Twice(), scoped::relaxed, scoped::device); }
)");
  ASSERT_TRUE(succeeds(compile(nvccFor(90), {"-DSIDE=", "-ptx", "update.cu"})));
  EXPECT_THAT(read("update.ptx"), HasSubstr("trap;"));
  EXPECT_THAT(read("update.ptx"), Not(HasSubstr("cas")));
  ASSERT_TRUE(succeeds(compile(nvccFor(90), {"-DSIDE=__device__", "-ptx", "update.cu"})));
  EXPECT_THAT(read("update.ptx"), HasSubstr("cas"));
}

TEST_F(OddUses, ConstantsEqualOnlyThemselvesAndRestrictedPointersAreObjects) {
  write("odd.cpp", R"(#include <scoped/atomic.h>
static_assert(scoped::relaxed != scoped::seq_cst && !(scoped::block == scoped::device), "");
static_assert(scoped::acquire_order() == scoped::acquire, "");
int *take(int *__restrict &next) { return scoped::atomic_add(&next, 1, scoped::relaxed, scoped::system); }
)");
  for (const Compiler compiler : {Compiler::Gcc, Compiler::Clang})
    EXPECT_TRUE(succeeds(compile({compiler}, {"-std=c++14", "-fsyntax-only", "odd.cpp"})));
}

TEST_F(OddUses, ALongDoubleIsNotSwappedByValue) {
  write("long.cpp", R"(#include <scoped/atomic.h>
void swap(long double *p) { scoped::atomic_cas(p, 1, 2, scoped::relaxed, scoped::system); }
)");
  EXPECT_THAT(compile({Compiler::Gcc}, {"-fsyntax-only", "long.cpp"}).err,
              HasSubstr("scoped: a copy of a long double"));
}

TEST_F(OddUses, CompilesForMicrosoftsIntrinsicsAmongItsAnnotations) {
  EXPECT_TRUE(succeeds(compile({Compiler::Clang},
                               {"--target=x86_64-pc-windows-msvc", "-ffreestanding",
                                "-D__valid=", "-D__in=", "-D__out=", "-D__reserved=", "-D__deref=",
                                "-D__success(x)=", "-xc++", "-c", source("windows.cu")})));
}

} // namespace
} // namespace fencelint::test
