// Has the command repair and tighten random programs, has nvcc compile each before and after, and
// runs the PTX of both under the memory model.
//
// FENCELINT_SEEDS=FIRST-LAST tries other programs than the usual ones, and FENCELINT_COMMAND=PATH
// another build of the command.

#include "test/random/Program.h"
#include "test/random/oracle/Explorer.h"
#include "test/support/Workspace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <iostream>

namespace fencelint::test {
namespace {

using oracle::Behaviour;

constexpr size_t programsInARun = 200;
const std::string libraryFlag = "-I" FENCELINT_SOURCE_DIR "/lib/include";

std::vector<Program> chosenPrograms() {
  const char *chosen = std::getenv("FENCELINT_SEEDS");
  auto [from, to] = llvm::StringRef(chosen ? chosen : "1-400").split('-');
  unsigned first = 0;
  unsigned last = 0;
  std::vector<Program> programs;
  if (llvm::to_integer(from, first) && llvm::to_integer(to, last))
    for (unsigned seed = first; seed <= last; ++seed)
      programs.push_back(drawProgram(seed));
  return programs;
}

struct Rewrite {
  const Program *program;
  std::string text;
  bool wasFaulty = false; ///< By the command's word, before and after.
  bool isFaulty = false;
};

struct Verdict {
  std::string kind;
  std::string harm;
};

/// The accesses, fences and barriers of a kernel, in the order of its text.
std::vector<std::string> memoryInstructionsOf(const oracle::Kernel &kernel) {
  std::vector<std::string> found;
  for (const oracle::Instruction &instruction : kernel.code)
    if (llvm::is_contained({"ld", "st", "atom", "red", "fence", "membar", "bar"},
                           instruction.opcode))
      found.push_back(instruction.opcode + llvm::join(instruction.qualifiers, "."));
  return found;
}

Verdict compare(const Behaviour &before, const Behaviour &after, const Rewrite &rewrite,
                bool isOtherBuild) {
  if (before.isTooLarge || after.isTooLarge)
    return {"too large to check"};
  std::string kind = rewrite.wasFaulty ? "repaired" : "tightened";
  // An ordinary load that is polled may have been compiled to anything.
  if (after.mayHang && !before.mayHang && (!before.hasRace || rewrite.wasFaulty))
    return {kind, "a new hang"};
  if (before.hasRace && (!rewrite.wasFaulty || isOtherBuild))
    return {"racy with no warning"};
  if (before.hasRace && rewrite.isFaulty)
    return {"partly repaired"};
  if (after.hasRace)
    return {kind, before.hasRace ? "a race that is left, with no warning" : "a new race"};
  if (!before.hasRace && !std::ranges::includes(before.outcomes, after.outcomes))
    return {kind, "a new outcome"};
  return {before.outcomes.empty() && !before.hasRace ? "never ends" : kind};
}

class RandomPrograms : public Workspace {
protected:
  /// Leaves out the programs in which the command finds nothing to repair or to tighten.
  std::vector<Rewrite> migrate(llvm::ArrayRef<Program> programs) const {
    std::vector<Rewrite> rewrites;
    for (const Program &program : programs) {
      write(fileOf(program), "#include <cuda/atomic>\n" + program.text);
      rewrites.push_back({&program});
    }
    std::string report = command({"check", "--checks=fencelint-*,-fencelint-legacy-*"}, rewrites);
    std::erase_if(rewrites, [&](const Rewrite &one) { return warningsOf(one, report).empty(); });
    for (Rewrite &rewrite : rewrites)
      rewrite.wasFaulty = hasFault(rewrite, report);
    command({"migrate", "--repair", "--tighten"}, rewrites);
    std::vector<Rewrite> faulty = rewrites;
    std::erase_if(faulty, [](const Rewrite &one) { return !one.wasFaulty; });
    report = command({"check", "--checks=-fencelint-legacy-*"}, faulty);
    for (Rewrite &rewrite : rewrites) {
      rewrite.text = read(fileOf(*rewrite.program));
      rewrite.isFaulty = hasFault(rewrite, report);
    }
    return rewrites;
  }

  std::vector<Verdict> judge(llvm::ArrayRef<Rewrite> rewrites) const {
    oracle::Module module = compile(rewrites);
    std::vector<Verdict> verdicts;
    for (const Rewrite &rewrite : rewrites) {
      Verdict verdict = judge(rewrite, module, 0);
      if (rewrite.program->hasVariant() && verdict.harm.empty())
        if (Verdict other = judge(rewrite, module, 1); !other.harm.empty())
          verdict = {other.kind, other.harm + " under -DVARIANT=1"};
      verdicts.push_back(verdict);
    }
    return verdicts;
  }

private:
  static std::string fileOf(const Program &program) {
    return "p" + std::to_string(program.seed) + ".cu";
  }

  static std::string namespaceOf(llvm::StringRef side, const Program &program, int variant) {
    return llvm::formatv("{0}{1}_{2}", side, program.seed, variant);
  }

  static std::vector<llvm::StringRef> warningsOf(const Rewrite &rewrite, llvm::StringRef report) {
    std::vector<llvm::StringRef> found;
    std::string start = fileOf(*rewrite.program) + ":";
    llvm::copy_if(llvm::split(report, '\n'), std::back_inserter(found), [&](llvm::StringRef line) {
      return line.starts_with(start) && line.contains("[fencelint-");
    });
    return found;
  }

  static bool hasFault(const Rewrite &rewrite, llvm::StringRef report) {
    return llvm::any_of(warningsOf(rewrite, report), [](llvm::StringRef line) {
      return !line.ends_with("-order]") && !line.ends_with("wide-scope]");
    });
  }

  std::string command(std::vector<std::string> arguments, llvm::ArrayRef<Rewrite> rewrites) const {
    if (rewrites.empty())
      return "";
    for (const Rewrite &rewrite : rewrites)
      arguments.push_back(fileOf(*rewrite.program));
    llvm::append_values(arguments, "-j1", "--no-cache", "--cuda-path=none", "--", "-arch=sm_90",
                        libraryFlag);
    const char *other = std::getenv("FENCELINT_COMMAND");
    arguments.insert(arguments.begin(), other ? other : FENCELINT_BINARY_DIR "/bin/fencelint");
    ProcessResult result = run(arguments);
    // A kernel that is not analysed has a warning, and so counts as faulty.
    bool isUnanalysed = result.status == 2 &&
                        llvm::StringRef(result.out).contains("[fencelint-not-analysed]") &&
                        !llvm::StringRef(result.out + result.err).contains("error:");
    EXPECT_TRUE(result.status == 0 || result.status == 1 || isUnanalysed)
        << result.out << result.err;
    return result.out;
  }

  /// One run of nvcc serves all, each in a namespace of its own.
  oracle::Module compile(llvm::ArrayRef<Rewrite> rewrites) const {
    // `pinned` keeps nvcc from loading data ahead of its branch, which would look like a race.
    std::string source =
        "#include <cuda/atomic>\n#include <scoped/atomic.h>\n"
        "__device__ inline int pinned(int value) { asm volatile(\"\"); return value; }\n";
    for (const Rewrite &rewrite : rewrites) {
      const Program &program = *rewrite.program;
      for (int variant = 0; variant <= (program.hasVariant() ? 1 : 0); ++variant)
        for (auto [side, text] :
             {std::pair("before", program.text), std::pair("after", rewrite.text)})
          source +=
              llvm::formatv("#undef VARIANT\n#define VARIANT {0}\nnamespace {1} {{\n{2}{3}}\n",
                            variant, namespaceOf(side, program, variant), text, program.unseen);
    }
    write("all/all.cu", llvm::join(llvm::split(source, "seen * 4"), "pinned(seen) * 4"));
    ProcessResult nvcc = run({FENCELINT_NVCC, "-arch=sm_90", "-ptx", "-w", "-DNDEBUG", libraryFlag,
                              "all/all.cu", "-o", "all/all.ptx"});
    EXPECT_EQ(nvcc.status, 0) << nvcc.err;
    return oracle::readModule(read("all/all.ptx"));
  }

  static Verdict judge(const Rewrite &rewrite, const oracle::Module &module, int variant) {
    const Program &program = *rewrite.program;
    std::array<std::vector<oracle::Placement>, 2> sides;
    for (auto [side, placements] : llvm::zip(std::array{"before", "after"}, sides))
      for (const Actor &actor : variant == 0 ? program.actors : program.actorsOfVariant)
        placements.emplace_back(actor.placement).kernel =
            &module.at(namespaceOf(side, program, variant) + "::" + actor.kernel);
    if (llvm::equal(sides[0], sides[1], [](const oracle::Placement &a, const oracle::Placement &b) {
          return memoryInstructionsOf(*a.kernel) == memoryInstructionsOf(*b.kernel);
        }))
      return {"unchanged"};
    llvm::Expected<Behaviour> before = oracle::explore(sides[0]);
    if (!before)
      return {"unreadable", llvm::toString(before.takeError())};
    llvm::Expected<Behaviour> after = before->isTooLarge ? *before : oracle::explore(sides[1]);
    if (!after)
      return {"unreadable", llvm::toString(after.takeError())};
    return compare(*before, *after, rewrite, variant != 0);
  }
};

TEST_F(RandomPrograms, NoEditAddsAnOutcomeOrAHangOrLeavesARace) {
  std::vector<Program> programs = chosenPrograms();
  ASSERT_FALSE(programs.empty()) << "FENCELINT_SEEDS is not FIRST-LAST";
  std::map<std::string, size_t> counts;
  for (size_t first = 0; first < programs.size(); first += programsInARun) {
    llvm::ArrayRef<Program> some =
        llvm::ArrayRef(programs).drop_front(first).take_front(programsInARun);
    std::vector<Rewrite> rewrites = migrate(some);
    counts["unchanged"] += some.size() - rewrites.size();
    for (auto [rewrite, verdict] : llvm::zip(rewrites, judge(rewrites))) {
      ++counts[verdict.kind + (verdict.harm.empty() ? "" : " wrongly")];
      EXPECT_TRUE(verdict.harm.empty())
          << "seed " << rewrite.program->seed << " (" << rewrite.program->protocols << ") is "
          << verdict.kind << " with " << verdict.harm << ":\n"
          << rewrite.program->text << rewrite.program->unseen << "became\n"
          << rewrite.text;
    }
  }
  std::cout << programs.size() << " programs: " << testing::PrintToString(counts) << '\n';
  EXPECT_GE(counts["tightened"], programs.size() / 8);
  EXPECT_GE(counts["repaired"], programs.size() / 40);
  EXPECT_LE(counts["too large to check"], programs.size() / 20);
}

/// Plausible edits, made with no analysis. The oracle is of use only if it objects to each.
TEST_F(RandomPrograms, UnsoundEditsAreCaught) {
  const auto fence = [](const char *order, const char *scope) {
    return llvm::formatv("scoped::atomic_thread_fence(scoped::{0}, scoped::{1});", order, scope)
        .str();
  };
  const std::pair<const char *, std::string> edits[] = {
      {"__threadfence\\(\\);", fence("acq_rel", "device")},
      {"__threadfence\\(\\);", fence("seq_cst", "block")},
      {"atomicAdd\\(", "atomicAdd_block("},
      {"(if \\(threadIdx.x == 0\\) \\{\n *while [^\n]*\\{\\})", "\\1 __syncthreads();"},
  };
  std::vector<Program> programs;
  for (unsigned seed = 1; seed <= 400; ++seed)
    programs.push_back(drawProgram(seed));
  for (const auto &[pattern, replacement] : edits) {
    llvm::Regex regex(pattern);
    std::vector<Rewrite> rewrites;
    for (const Program &program : programs) {
      if (rewrites.size() == 40 || !regex.match(program.text))
        continue;
      std::string text;
      for (llvm::StringRef rest = program.text; !rest.empty();) {
        llvm::SmallVector<llvm::StringRef> match;
        size_t length = regex.match(rest, &match) ? match[0].end() - rest.begin() : rest.size();
        text += regex.sub(replacement, rest.take_front(length));
        rest = rest.drop_front(length);
      }
      rewrites.push_back({&program, text});
    }
    EXPECT_TRUE(llvm::any_of(judge(rewrites), [](const Verdict &verdict) {
      return verdict.kind == "tightened" && !verdict.harm.empty();
    })) << replacement;
  }
}

} // namespace
} // namespace fencelint::test
