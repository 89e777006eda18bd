#include "rewriter/support/Roots.h"

#include "rewriter/support/Files.h"
#include "rewriter/support/Git.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fencelint {

std::string innermostFolder(llvm::ArrayRef<std::string> paths) {
  llvm::StringRef folder = paths.front();
  while (!llvm::sys::fs::is_directory(folder) ||
         !llvm::all_of(paths, [&](llvm::StringRef path) { return isWithin(path, folder); }))
    folder = llvm::sys::path::parent_path(folder);
  return folder.str();
}

std::string commonRoot(llvm::ArrayRef<std::string> paths) {
  std::string here = realPath(".");
  std::string innermost = innermostFolder(paths);
  return isWithin(innermost, here) ? here : innermost;
}

std::string checkoutRoot(llvm::ArrayRef<std::string> paths) {
  std::string innermost = innermostFolder(paths);
  llvm::StringRef checkout = enclosingCheckout(innermost);
  return checkout.empty() ? commonRoot(paths) : checkout.str();
}

} // namespace fencelint
