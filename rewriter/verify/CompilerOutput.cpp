#include "rewriter/verify/CompilerOutput.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace fencelint {

std::vector<std::string> parseDependencies(llvm::StringRef text) {
  std::vector<std::string> files(1);
  for (text = text.split(':').second; !text.empty();) {
    if (text.consume_front("\\\n") || text.consume_front(" ") || text.consume_front("\n")) {
      files.emplace_back();
      continue;
    }
    for (llvm::StringRef escape : {"\\ ", "\\\t", "\\#", "\\:", "$$"})
      if (text.starts_with(escape)) {
        text = text.drop_front();
        break;
      }
    files.back() += text.front();
    text = text.drop_front();
  }
  llvm::erase(files, "");
  return files;
}

std::vector<std::string> filesInDiagnostics(llvm::StringRef text) {
  const llvm::Regex place("^[^/]*(/[^:]*):[0-9]+[:,]");
  std::vector<std::string> files;
  for (llvm::StringRef line : llvm::split(text, '\n'))
    if (llvm::SmallVector<llvm::StringRef, 2> groups; place.match(line, &groups))
      files.push_back(groups[1].str());
  return files;
}

std::string firstError(const ProcessResult &result) {
  const llvm::Regex error("(^|[ :])(error|fatal)( +#[-0-9A-Z]+)? *:");
  std::string output = result.err + "\n" + result.out;
  for (llvm::StringRef line : llvm::split(output, '\n'))
    if (error.match(line))
      return line.trim().str();
  llvm::StringRef first = llvm::StringRef(output).ltrim().split('\n').first;
  return first.empty() ? "the compiler ended with status " + std::to_string(result.status)
                       : first.rtrim().str();
}

} // namespace fencelint
