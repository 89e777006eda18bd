#include "rewriter/report/CheckPages.h"

#include <algorithm>

namespace fencelint {

std::string CheckPage::description() const {
  std::string paragraph = markdown.split("\n\n").second.split("\n\n").first.str();
  std::ranges::replace(paragraph, '\n', ' ');
  return paragraph;
}

std::string CheckPage::summary() const {
  return llvm::StringRef(description()).split(". ").first.rtrim(". ").str() + '.';
}

llvm::ArrayRef<CheckPage> checkPages() {
  static constexpr CheckPage pages[] = {
#include "CheckPages.inc"
  };
  return pages;
}

} // namespace fencelint
