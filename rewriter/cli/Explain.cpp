// `fencelint explain`.

#include "rewriter/cli/Commands.h"
#include "rewriter/report/CheckPages.h"

#include "llvm/Support/raw_ostream.h"

namespace fencelint {

llvm::Expected<int> explainCheck(const Options &options) {
  if (options.operands.size() > 1)
    return llvm::createStringError("explain takes one check");
  if (options.operands.empty()) {
    for (const CheckPage &page : checkPages())
      llvm::outs() << page.check << "\n    " << page.summary() << '\n';
    return nothingToReport;
  }
  const std::string &name = options.operands.front();
  for (const CheckPage &page : checkPages()) {
    if (page.check == name || page.check == "fencelint-" + name) {
      llvm::outs() << page.markdown;
      return nothingToReport;
    }
  }
  return llvm::createStringError("unknown check '" + name + "'; 'fencelint explain' lists them");
}

} // namespace fencelint
