#include "test/model/LitmusText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint::test {

std::string litmusText(const Threads &threads, ptx::Scope span, llvm::StringRef condition) {
  std::vector<std::string> headers;
  for (size_t thread = 0; thread < threads.size(); ++thread) {
    auto numberIn = [&](ptx::Scope level) { return span > level ? thread : 0; };
    headers.push_back(llvm::formatv("P{0}@cta {1}, cluster {2}, gpu {3}", thread,
                                    numberIn(ptx::Scope::Block), numberIn(ptx::Scope::Cluster),
                                    numberIn(ptx::Scope::Device)));
  }
  std::string text = "PTX test\n{}\n" + llvm::join(headers, " | ") + ";\n";
  std::vector<llvm::StringRef> rest(threads.begin(), threads.end());
  while (!llvm::all_of(rest, std::mem_fn(&llvm::StringRef::empty))) {
    std::vector<llvm::StringRef> row;
    for (llvm::StringRef &code : rest)
      std::tie(row.emplace_back(), code) = code.split(';');
    text += llvm::join(row, " | ") + ";\n";
  }
  return text + "exists (" + condition.str() + ")\n";
}

testing::AssertionResult allows(const Threads &threads, ptx::Scope span,
                                llvm::StringRef condition) {
  std::string text = litmusText(threads, span, condition);
  llvm::Expected<ptx::LitmusTest> test = ptx::readLitmus(text);
  llvm::Expected<ptx::Verdict> verdict = test ? ptx::judge(*test) : test.takeError();
  if (!verdict) {
    ADD_FAILURE() << llvm::toString(verdict.takeError()) << '\n' << text;
    return testing::AssertionFailure();
  }
  EXPECT_TRUE(verdict->finishes) << text;
  return testing::AssertionResult(verdict->holds) << '\n' << text;
}

} // namespace fencelint::test
