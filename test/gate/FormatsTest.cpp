#include "test/gate/Gate.h"
#include "test/support/Samples.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/ScopedPrinter.h"

namespace fencelint::test {
namespace {

using llvm::json::Value;

constexpr const char *oddName = "caf\xC3\xA9, 100%: \"a\"\n::error::.cu";

/// Follows a path such as "runs/0/results".
const Value &at(const Value &root, llvm::StringRef steps) {
  static const Value absent = nullptr;
  const Value *value = &root;
  for (llvm::StringRef step : llvm::split(steps, '/')) {
    size_t index = 0;
    if (const auto *array = value->getAsArray(); array && !step.getAsInteger(10, index))
      value = index < array->size() ? &(*array)[index] : nullptr;
    else
      value = value->getAsObject() ? value->getAsObject()->get(step) : nullptr;
    if (!value)
      return absent;
  }
  return *value;
}

std::string text(const Value &root, llvm::StringRef steps) {
  return at(root, steps).getAsString().value_or("absent").str();
}

int64_t number(const Value &root, llvm::StringRef steps) {
  return at(root, steps).getAsInteger().value_or(-1);
}

llvm::json::Array list(const Value &root, llvm::StringRef steps) {
  const llvm::json::Array *array = at(root, steps).getAsArray();
  return array ? *array : llvm::json::Array();
}

class Formats : public Command {
protected:
  Value report(const std::string &format, int status) const {
    ProcessResult result = fencelint({"check", "--statistics", "--format=" + format});
    EXPECT_EQ(result.status, status) << result.err;
    return llvm::expectedToOptional(llvm::json::parse(result.out)).value_or(nullptr);
  }
};

TEST_F(Formats, JsonFixesAreWhatMigrateWrites) {
  write(oddName, legacy);
  Value json = report("json", 1);
  EXPECT_EQ(text(json, "findings/0/file"), oddName);
  EXPECT_EQ(number(json, "findings/0/column"), 29);
  EXPECT_EQ(text(json, "findings/0/fix/grade"), "exact");
  std::string fixed = legacy;
  llvm::json::Array edits = list(json, "findings/0/fix/edits");
  for (const Value &edit : llvm::reverse(edits))
    fixed.replace(number(edit, "offset"), number(edit, "length"), text(edit, "text"));
  EXPECT_EQ(fixed, migrated);
}

TEST_F(Formats, SarifCountsUtf16AndHasNotesFixesAndStableFingerprints) {
  write(oddName, "/* \xF0\x9F\x98\x80\xC3\xA9 */ " + std::string(legacy) + handOff(""));
  Value sarif = report("sarif", 1);
  const Value &first = at(sarif, "runs/0/results/0/locations/0/physicalLocation");
  EXPECT_EQ(text(first, "artifactLocation/uri"),
            "caf%C3%A9%2C%20100%25%3A%20%22a%22%0A%3A%3Aerror%3A%3A.cu");
  EXPECT_EQ(number(first, "region/startColumn"), 39);
  EXPECT_EQ(number(first, "region/endColumn"), 48);

  const Value &fault = at(sarif, "runs/0/results/2");
  EXPECT_EQ(text(fault, "ruleId"), "fencelint-missing-release");
  EXPECT_EQ(number(fault, "relatedLocations/0/physicalLocation/region/startLine"), 4);
  EXPECT_EQ(number(fault, "relatedLocations/0/id"), 0);
  EXPECT_THAT(text(fault, "message/text"), HasSubstr("](0)"));
  for (const Value &rule : list(sarif, "runs/0/tool/driver/rules"))
    EXPECT_THAT(text(rule, "fullDescription/text"), testing::StartsWith("Flags "));
  EXPECT_EQ(text(fault, "fixes/0/properties/grade"), "repair");
  EXPECT_THAT(llvm::to_string(at(fault, "fixes/0")),
              testing::AllOf(HasSubstr("scoped::release"), HasSubstr("#include")));

  write(oddName, "\n\n" + std::string(legacy) + handOff(""));
  EXPECT_EQ(at(report("sarif", 1), "runs/0/results/2/partialFingerprints"),
            at(fault, "partialFingerprints"));
}

TEST_F(Formats, SarifIsReadBySarifTools) {
  const std::string reader = FENCELINT_BINARY_DIR "/sarif-tools/bin/sarif";
  if (!std::filesystem::exists(reader))
    GTEST_SKIP() << "./dev test installs sarif-tools";
  write("a.cu", handOff(""));
  write("a.sarif", fencelint({"check", "--format=sarif"}).out);
  ProcessResult result = run({reader, "csv", "a.sarif", "-o", "a.csv"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(read("a.csv"),
              testing::ContainsRegex("fencelint,warning,fencelint-missing-release,.*,a.cu,5"));
}

TEST_F(Formats, GitHubKeepsEachFindingOnOneLine) {
  write(oddName, legacy);
  write("::warning::b.cu", "#include <absent.h>\n");
  ProcessResult result = fencelint({"check", "--format=github"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.out, testing::StartsWith("::error file=%3A%3Awarning%3A%3Ab.cu,"));
  EXPECT_THAT(result.out,
              HasSubstr("\n::warning file=caf\xC3\xA9%2C 100%25%3A \"a\"%0A%3A%3Aerror%3A%3A"
                        ".cu,line=1,col=29,title=fencelint-legacy-atomic::"));
  EXPECT_EQ(llvm::count(result.out, '\n'), 2);
  EXPECT_THAT(result.err, Not(HasSubstr("::")));
}

TEST_F(Formats, GitHubGetsFaultsFirstWithTheirNotesEscaped) {
  write("a.cu", legacy);
  write(oddName, handOff(""));
  std::string output = fencelint({"check", "--format=github"}).out;
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(output, lines, "\n");
  ASSERT_THAT(lines, testing::SizeIs(5));
  EXPECT_THAT(lines.front().str(),
              testing::AllOf(HasSubstr("missing-release::"), HasSubstr("%0Acaf\xC3\xA9, 100%25")));
  for (llvm::StringRef line : lines)
    EXPECT_THAT(line.str(), testing::StartsWith("::warning file="));
}

TEST_F(Formats, NoLineOfTextIsAWorkflowCommand) {
  write("::error::a\n::error::b ##[error].cu", legacy);
  write("::warning::c\n::warning::d.cu", "#include <absent.h>\n");
  for (const char *command : {"check", "migrate"})
    EXPECT_THAT(
        "\n" + exits(2, {command}),
        testing::AllOf(Not(HasSubstr("\n::")), Not(HasSubstr("\n  ::")), Not(HasSubstr("##["))));
}

TEST_F(Formats, GitLabFingerprintsDifferForRepeats) {
  write("a.cu", "__global__ void k(int *a) { atomicAdd(a, 1); atomicAdd(a, 1); }\n");
  Value issues = report("gitlab", 1);
  EXPECT_EQ(text(issues, "1/location/path"), "a.cu");
  EXPECT_EQ(number(issues, "1/location/lines/begin"), 1);
  EXPECT_NE(text(issues, "0/fingerprint"), text(issues, "1/fingerprint"));
}

TEST_F(Formats, NoneLooksCleanIfAFileWasNotAnalysed) {
  write("latin\xE9.cu", "#include <absent\xE9.h>\n");
  EXPECT_THAT(text(report("json", 2), "notAnalysed/0/message"), HasSubstr("file not found"));
  EXPECT_EQ(at(report("sarif", 2), "runs/0/invocations/0/executionSuccessful"), false);
  EXPECT_EQ(text(report("gitlab", 2), "0/severity"), "blocker");
}

TEST_F(Formats, AKernelThatWasGivenUpOnIsAnErrorInEach) {
  write("a.cu", tooLargeToAnalyse());
  EXPECT_THAT(text(report("json", 2), "notAnalysed/0/message"), HasSubstr("'huge'"));
  EXPECT_EQ(text(report("sarif", 2), "runs/0/results/0/level"), "error");
  EXPECT_EQ(text(report("gitlab", 2), "0/severity"), "blocker");
  EXPECT_THAT(exits(2, {"check", "--format=github"}), testing::StartsWith("::error file=a.cu,"));
}

TEST_F(Formats, JsonListsWhatWasPassedOver) {
  write("h.cuh", "template <class T> __device__ T used(T x) { return x; }\n"
                 "template <class T> __global__ void unused(T *p) { while (*p == 0) {} }\n"
                 "template <class T> T onTheHost(T x) { return x; }\n");
  write("a.cu", "#include \"h.cuh\"\n");
  write("b.cu", "#include \"h.cuh\"\n__global__ void k(int *p) { *p = used(1); }\n");
  write(".hidden/c.cu", legacy);
  Value json = report("json", 0);
  ASSERT_THAT(list(json, "uninstantiatedTemplates"), testing::SizeIs(1));
  EXPECT_EQ(text(json, "uninstantiatedTemplates/0/name"), "unused");
  EXPECT_EQ(number(json, "uninstantiatedTemplates/0/line"), 2);
  EXPECT_EQ(text(json, "passedOver/0/file"), ".hidden");
  EXPECT_THAT(exits(0, {"check"}), HasSubstr("passed over 1 template with device code"));
}

TEST_F(Formats, JsonListsTheBranchesThatNoUnitTakes) {
  write("h.cuh", R"(#ifndef GUARD
#define GUARD
#if defined(FAST) and _LEVEL > 1 && __has_include(<fast/path.h>)
#ifdef NESTED
int nested;
#endif
#elif defined(SMALL)
int small;
#else
int large;
#endif
#ifndef __CUDA_ARCH__
int host;
#elif __CUDA_ARCH__ < 700
#error too old
#endif
#if 1
#elif 1
int late;
#else
int later;
#endif
#endif
)");
  write("a.cu", "#include \"h.cuh\"\n#include \"h.cuh\"\n");
  write("b.cu", "#define SMALL\n#include \"h.cuh\"\n");
  Value json = report("json", 0);
  ASSERT_THAT(list(json, "inactiveBranches"), testing::SizeIs(3));
  EXPECT_EQ(number(json, "inactiveBranches/0/line"), 3);
  EXPECT_THAT(list(json, "inactiveBranches/0/macros"), testing::ElementsAre("FAST", "_LEVEL"));
  EXPECT_EQ(number(json, "inactiveBranches/1/line"), 18);
  EXPECT_EQ(number(json, "inactiveBranches/2/line"), 20);
}

TEST_F(Formats, TextHasCaretsAndColoursOnlyOnATerminal) {
  write("a.cu", "\xEF\xBB\xBF" + std::string(legacy));
  EXPECT_THAT(exits(1, {"check", "--statistics"}),
              testing::AllOf(HasSubstr("\n     1  fencelint-legacy-atomic\n"), Not(HasSubstr("^")),
                             Not(HasSubstr("\x1b"))));
  std::filesystem::create_symlink(FENCELINT_BINARY_DIR "/bin/fencelint", path("tool"));
  auto onTerminal = [&](const std::string &setting) {
    return run({"env", "TERM=xterm", setting, "script", "-qec", "./tool check --no-cache",
                "/dev/null"})
        .out;
  };
  EXPECT_THAT(onTerminal("NO_COLOR="), HasSubstr("\x1b[0;1;35mwarning: "));
  EXPECT_THAT(onTerminal("NO_COLOR=1"), testing::AllOf(HasSubstr("a.cu:1:29: warning: "),
                                                       HasSubstr(std::string(28, ' ') + "^")));
}

} // namespace
} // namespace fencelint::test
