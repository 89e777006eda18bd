// FENCELINT_SEEDS=FIRST-LAST tries other kernels than the usual ones.

#include "test/random/Races.h"
#include "test/random/Reader.h"
#include "test/support/Workspace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <iostream>

namespace fencelint::test {
namespace {

using ptx::Instruction;
using ptx::Order;
using Kind = Instruction::Kind;

constexpr size_t kernelsInAFile = 100;
constexpr size_t mostToShrink = 12;

std::vector<Kernel> chosenKernels() {
  const char *chosen = std::getenv("FENCELINT_SEEDS");
  auto [from, to] = llvm::StringRef(chosen ? chosen : "1-400").split('-');
  unsigned first = 0;
  unsigned last = 0;
  std::vector<Kernel> kernels;
  if (llvm::to_integer(from, first) && llvm::to_integer(to, last))
    for (unsigned seed = first; seed <= last; ++seed)
      kernels.push_back(randomKernel(seed));
  return kernels;
}

struct Rewrite {
  Kernel kernel;
  std::string before;
  std::string after;

  Reading read(const std::string &source) const {
    llvm::Expected<Reading> reading = readKernel(source, kernel.threads);
    if (reading)
      return *reading;
    ADD_FAILURE() << llvm::toString(reading.takeError()) << " in\n" << source;
    return {};
  }
};

std::vector<Instruction> instructions(const Reading &reading) {
  std::vector<Instruction> all;
  for (const ptx::Thread &thread : reading.program.threads)
    llvm::append_range(all, thread.code);
  return all;
}

bool isSame(const Instruction &one, const Instruction &other) {
  auto fields = [](const Instruction &i) {
    return std::tie(i.kind, i.order, i.scope, i.update, i.location, i.result, i.a.reg, i.a.constant,
                    i.b.reg, i.b.constant, i.target);
  };
  return fields(one) == fields(other);
}

struct Verdict {
  enum { Unchanged, TooLarge, NeverEnds, Sound, Racy, Unsound } kind;
  std::string newOutcome;
};

Verdict judge(const Rewrite &rewrite) {
  Reading before = rewrite.read(rewrite.before);
  Reading after = rewrite.read(rewrite.after);
  if (std::ranges::equal(instructions(before), instructions(after), isSame))
    return {Verdict::Unchanged};
  auto old = llvm::expectedToOptional(visibleOutcomes(before));
  auto now = old ? llvm::expectedToOptional(visibleOutcomes(after)) : std::nullopt;
  if (!now)
    return {Verdict::TooLarge};
  for (const std::string &outcome : *now)
    if (!old->contains(outcome))
      return {racesBehindASignal(before.program) ? Verdict::Racy : Verdict::Unsound, outcome};
  return {old->empty() ? Verdict::NeverEnds : Verdict::Sound};
}

std::vector<std::string> kindsOfChange(const Rewrite &rewrite) {
  std::vector<Instruction> before = instructions(rewrite.read(rewrite.before));
  std::vector<Instruction> after = instructions(rewrite.read(rewrite.after));
  auto gained = [&](auto is) { return llvm::count_if(after, is) - llvm::count_if(before, is); };
  auto ofKind = [](Kind kind) { return [=](const Instruction &i) { return i.kind == kind; }; };
  auto isWeakFence = [](const Instruction &i) {
    return i.kind == Kind::Fence && i.order != Order::SeqCst;
  };
  auto isOrdered = [](const Instruction &i) {
    return i.kind != Kind::Fence && i.order > Order::Relaxed;
  };
  std::vector<std::string> kinds;
  if (gained(isWeakFence) > 0)
    kinds.emplace_back("weaker fence");
  if (gained(isOrdered) > 0)
    kinds.emplace_back("folded fence");
  if (gained(ofKind(Kind::Fence)) + gained(isOrdered) < 0)
    kinds.emplace_back("dropped fence");
  if (gained(ofKind(Kind::Store)) > 0)
    kinds.emplace_back("store");
  if (gained(ofKind(Kind::Load)) > 0)
    kinds.emplace_back("load");
  if (gained([](const Instruction &i) { return i.scope == ptx::Scope::Block; }) > 0)
    kinds.emplace_back("block scope");
  return kinds;
}

class RandomKernels : public Workspace {
protected:
  /// Takes all the kernels through one run of the command.
  std::vector<Rewrite> migrate(llvm::ArrayRef<Kernel> kernels, bool tighten) const {
    std::vector<Rewrite> rewrites;
    std::map<std::string, std::string> files;
    auto fileOf = [](size_t index) { return std::to_string(index / kernelsInAFile) + ".cu"; };
    for (auto [index, kernel] : llvm::enumerate(kernels)) {
      rewrites.push_back({kernel, kernel.source(index)});
      files[fileOf(index)] += rewrites.back().before;
    }
    std::vector<std::string> arguments = {"migrate", "-j1", "--cuda-path=none"};
    if (tighten)
      arguments.emplace_back("--tighten");
    for (const auto &[name, text] : files) {
      write(name, "#include <scoped/atomic.h>\n" + text);
      arguments.push_back(name);
    }
    llvm::append_values(arguments, "--", "-arch=sm_90", "-I" FENCELINT_SOURCE_DIR "/lib/include");
    ProcessResult result = fencelint(arguments);
    // Some of the kernels have ordering faults, which give status 1.
    EXPECT_THAT(result.status, testing::AnyOf(0, 1)) << result.err;
    for (auto &[name, text] : files)
      text = read(name);
    for (auto [index, rewrite] : llvm::enumerate(rewrites)) {
      llvm::StringRef text = files[fileOf(index)];
      text = text.substr(text.find("__global__ void kernel_" + std::to_string(index) + "("));
      rewrite.after = text.split("\n}\n").first.str() + "\n}\n";
    }
    return rewrites;
  }

  /// Drops statements for as long as tightening the rest still adds an outcome.
  void shrink(llvm::MutableArrayRef<Rewrite> unsound) const {
    auto open = llvm::to_vector(llvm::make_pointer_range(unsound));
    while (!open.empty()) {
      std::vector<Kernel> candidates;
      for (const Rewrite *rewrite : open)
        llvm::append_range(candidates, smallerKernels(rewrite->kernel));
      std::vector<Rewrite> tried = migrate(candidates, /*tighten=*/true);
      llvm::erase_if(open, [&](Rewrite *rewrite) {
        auto smaller = llvm::find_if(tried, [&](const Rewrite &one) {
          return one.kernel.seed == rewrite->kernel.seed && judge(one).kind == Verdict::Unsound;
        });
        if (smaller != tried.end())
          *rewrite = *smaller;
        return smaller == tried.end();
      });
    }
  }
};

TEST_F(RandomKernels, TighteningAddsNoOutcome) {
  std::vector<Kernel> kernels = chosenKernels();
  ASSERT_FALSE(kernels.empty()) << "FENCELINT_SEEDS is not FIRST-LAST";
  std::map<int, size_t> verdicts;
  std::map<std::string, size_t> changes;
  std::vector<Rewrite> unsound;
  for (const Rewrite &rewrite : migrate(kernels, /*tighten=*/true)) {
    Verdict verdict = judge(rewrite);
    ++verdicts[verdict.kind];
    if (verdict.kind == Verdict::Unsound)
      unsound.push_back(rewrite);
    if (verdict.kind == Verdict::Sound)
      for (const std::string &kind : kindsOfChange(rewrite))
        ++changes[kind];
  }
  std::cout << kernels.size() << " kernels: " << verdicts[Verdict::Unchanged] << " unchanged, "
            << verdicts[Verdict::Sound] << " tightened soundly, " << unsound.size()
            << " unsoundly, " << verdicts[Verdict::Racy]
            << " gain an outcome but race behind a signal, " << verdicts[Verdict::NeverEnds]
            << " never end, " << verdicts[Verdict::TooLarge] << " too large to check\n"
            << testing::PrintToString(changes) << '\n';

  unsound.resize(std::min(unsound.size(), mostToShrink));
  shrink(unsound);
  for (const Rewrite &rewrite : unsound)
    ADD_FAILURE() << "seed " << rewrite.kernel.seed << ", shrunk:\n"
                  << rewrite.before << "becomes\n"
                  << rewrite.after << "which can also end with " << judge(rewrite).newOutcome;

  EXPECT_GE(verdicts[Verdict::Sound], kernels.size() / 4);
  EXPECT_LE(verdicts[Verdict::TooLarge], kernels.size() / 20);
  EXPECT_LE(verdicts[Verdict::Racy], kernels.size() / 50);
  for (const char *kind :
       {"weaker fence", "folded fence", "dropped fence", "store", "load", "block scope"})
    EXPECT_GE(changes[kind], kernels.size() / 100) << kind;
}

TEST_F(RandomKernels, TheExactRewriteReadsAsTheSameProgram) {
  for (const Rewrite &rewrite : migrate(chosenKernels(), /*tighten=*/false)) {
    EXPECT_THAT(rewrite.after, testing::Not(testing::ContainsRegex("atomic[A-Z]|__threadfence")));
    EXPECT_EQ(judge(rewrite).kind, Verdict::Unchanged) << rewrite.before << rewrite.after;
  }
}

TEST(RaceBehindASignal, IsFoundOnlyWhereTheHandOffIsBroken) {
  auto races = [](const std::string &release) {
    std::string source = "{ if (blockIdx.x == 0) { d = 1; " + release + " atomicExch(f, 1); }" +
                         "if (blockIdx.x == 1) { while (atomicAdd(f, 0) == 0) {}" +
                         "__threadfence(); d = 2; } }";
    return racesBehindASignal(llvm::cantFail(readKernel(source, {{0, 0}, {1, 0}})).program);
  };
  EXPECT_FALSE(races("__threadfence();"));
  EXPECT_TRUE(races("__threadfence_block();"));
}

/// A plausible tightening, made line by line with no analysis.
struct Rule {
  const char *name;
  const char *pattern;
  const char *replacement;

  std::string applyTo(llvm::StringRef source) const {
    llvm::Regex regex(pattern);
    std::string changed;
    for (llvm::StringRef line : llvm::split(source, '\n'))
      changed += regex.sub(replacement, line) + "\n";
    return changed;
  }
};

const Rule unsoundRules[] = {
    {"acq_rel for every seq_cst fence", R"(fence\(scoped::seq_cst)", "fence(scoped::acq_rel"},
    {"release for every acq_rel fence", R"(fence\(scoped::acq_rel)", "fence(scoped::release"},
    {"acquire for every acq_rel fence", R"(fence\(scoped::acq_rel)", "fence(scoped::acquire"},
    {"block scope for every fence", R"((fence\(.*)scoped::device)", R"(\1scoped::block)"},
    {"block scope for every atomic", R"(scoped::device\)\.)", "scoped::block)."},
    {"a store for every unused exchange", R"(^( *scoped::.*)\.exchange\()", R"(\1.store()"},
    {"a load for every addition of zero", R"(fetch_add\(0, )", "load("},
};

TEST_F(RandomKernels, UnsoundRulesAreCaught) {
  std::vector<Rewrite> exact = migrate(chosenKernels(), /*tighten=*/false);
  for (const Rule &rule : unsoundRules)
    EXPECT_TRUE(llvm::any_of(exact, [&](Rewrite rewrite) {
      rewrite.after = rule.applyTo(rewrite.after);
      return judge(rewrite).kind == Verdict::Unsound;
    })) << rule.name;
}

} // namespace
} // namespace fencelint::test
