#include "rewriter/compdb/DefaultDialect.h"

#include "rewriter/support/Files.h"
#include "rewriter/support/Git.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include <mutex>

namespace fencelint {
namespace {

bool mayRun(const std::string &program, llvm::ArrayRef<std::string> projectFolders) {
  static const llvm::Regex compilerName(
      R"((^|-)(gcc|g\+\+|cc|c\+\+|clang|clang\+\+|icpx|icpc|nvc\+\+|mpicxx|mpic\+\+)(-?[0-9.]+)?$)");
  llvm::StringRef name = llvm::sys::path::filename(program);
  if (!compilerName.match(name))
    return false;
  std::string real = realPath(program);
  if (llvm::ErrorOr<std::string> onPath = llvm::sys::findProgramByName(name);
      onPath && realPath(*onPath) == real)
    return true;
  return enclosingCheckout(real).empty() &&
         llvm::none_of(projectFolders, [&](auto &folder) { return isWithin(real, folder); });
}

std::optional<std::string> ask(const std::string &program) {
  std::optional<ProcessResult> result =
      llvm::expectedToOptional(runProgram({program, "-x", "c++", "-E", "-dM", "/dev/null"}, "/"));
  unsigned date = 0;
  if (!result ||
      llvm::StringRef(result->out).split("#define __cplusplus ").second.consumeInteger(10, date))
    return std::nullopt;
  for (auto [published, year] :
       {std::pair(202002U, "20"), {201703U, "17"}, {201402U, "14"}, {201103U, "11"}})
    if (date >= published)
      return std::string("gnu++") + year;
  return "gnu++98";
}

} // namespace

std::optional<std::string> defaultStandardOf(const std::string &compiler,
                                             llvm::ArrayRef<std::string> projectFolders) {
  bool isFolder = llvm::StringRef(compiler).contains('/') && llvm::sys::fs::is_directory(compiler);
  llvm::ErrorOr<std::string> program =
      llvm::sys::findProgramByName(isFolder ? compiler + "/gcc" : compiler);
  if (!program || !mayRun(*program, projectFolders))
    return std::nullopt;
  // The editor translates commands on several threads.
  static std::mutex mutex;
  static llvm::StringMap<std::optional<std::string>> answers;
  std::scoped_lock lock(mutex);
  auto [answer, isNew] = answers.try_emplace(*program);
  if (isNew)
    answer->second = ask(*program);
  return answer->second;
}

} // namespace fencelint
