#include "test/config/Configured.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace fencelint::test {

Reports reportsIn(llvm::StringRef output) {
  static const llvm::Regex pattern(
      R"(([^/:]+:[0-9]+):[0-9]+: (warning|error): .*\[(fencelint|clang-tidy)-([a-z-]+)\]$)");
  Reports reports;
  for (llvm::StringRef line : llvm::split(output, '\n'))
    if (llvm::SmallVector<llvm::StringRef> parts; pattern.match(line, &parts))
      reports.insert((parts[1] + " " + parts[4]).str());
  return reports;
}

Reports Configured::given(const std::string &name, llvm::StringRef text,
                          llvm::StringRef newline) const {
  Reports expected;
  std::string bytes;
  unsigned number = 0;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    if (llvm::StringRef check = line.split("=> ").second; !check.empty())
      expected.insert(name + ":" + std::to_string(number) + " " + check.str());
    bytes += llvm::join(llvm::split(line, '@'), "NOLINT") + newline.str();
  }
  write(name, bytes);
  return expected;
}

Reports Configured::check(std::vector<std::string> options) const {
  options.insert(options.begin(), {"check", "-j1"});
  ProcessResult result = fencelint(options);
  Reports reports = reportsIn(result.out);
  EXPECT_EQ(result.status, reports.empty() ? 0 : 1) << result.out << result.err;
  return reports;
}

Reports Configured::tidy(const std::vector<std::string> &mainFiles) const {
  EXPECT_EQ(fencelint({"export-commands", "-o", ".tidy"}).status, 0);
  Reports reports;
  for (const std::string &file : mainFiles)
    reports.merge(
        reportsIn(run({FENCELINT_LLVM_BIN_DIR "/clang-tidy",
                       "-load=" FENCELINT_BINARY_DIR "/lib/fencelint-tidy.so", "-p=.tidy", file})
                      .out));
  return reports;
}

void Configured::expectOfBoth(const std::vector<std::string> &mainFiles,
                              const Reports &expected) const {
  EXPECT_EQ(check(), expected) << "of the command";
  EXPECT_EQ(tidy(mainFiles), expected) << "of clang-tidy";
}

} // namespace fencelint::test
