// `fencelint vendor`.

#include "rewriter/cli/Commands.h"
#include "rewriter/compdb/Toolchain.h"
#include "rewriter/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <map>

namespace fencelint {

llvm::Expected<int> vendor(const Options &options) {
  namespace fs = llvm::sys::fs;
  if (options.operands.size() != 1)
    return llvm::createStringError("vendor needs one folder");
  llvm::Expected<std::string> include = findLibraryInclude();
  if (!include)
    return include.takeError();

  std::map<std::string, std::string> copies;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(*include + "/scoped", failure), end;
       !failure && entry != end; entry.increment(failure)) {
    if (fs::is_directory(entry->path()))
      continue;
    std::string target = options.operands[0] + entry->path().substr(include->size());
    if (llvm::Error error = readFile(entry->path()).moveInto(copies[target]))
      return error;
    if (!options.force && fs::exists(target) &&
        llvm::expectedToOptional(readFile(target)) != copies[target])
      return llvm::createStringError("'" + target + "' exists and differs; --force replaces it");
  }
  if (failure)
    return llvm::createFileError(*include, failure);

  for (const auto &[target, bytes] : copies)
    if (llvm::Error error = writeFile(target, bytes))
      return error;
  llvm::outs() << "copied the library to " << options.operands[0] << "/scoped; put "
               << options.operands[0] << " on the include path\n";
  return nothingToReport;
}

} // namespace fencelint
