#include "rewriter/verify/PathFlags.h"

#include "rewriter/compdb/NvccOptions.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint {
namespace {

// The value of -Xcompiler loses one level of backslashes to nvcc, and another to a shell.
std::string withoutEscapes(llvm::StringRef path) {
  std::string plain = path.str();
  llvm::erase(plain, '\\');
  return plain;
}

} // namespace

std::vector<std::string> mapIncludePaths(llvm::ArrayRef<std::string> flags,
                                         llvm::function_ref<std::string(llvm::StringRef)> map) {
  static constexpr llvm::StringLiteral options[] = {"-I",      "-isystem",   "-include",
                                                    "-iquote", "-idirafter", "-imacros"};
  std::vector<std::string> result;
  llvm::StringRef previous;
  for (llvm::StringRef flag : flags) {
    bool isEscaped = !result.empty() && result.back() == "-Xcompiler";
    llvm::StringRef head = flag.take_front(flag.find('/'));
    llvm::StringRef path = flag.drop_front(head.size());
    if (path.empty() || !llvm::is_contained(options, head.empty() ? previous : head))
      result.push_back(flag.str());
    else if (isEscaped)
      result.push_back(head.str() + escapeForHostCompiler(map(withoutEscapes(path))));
    else
      result.push_back(head.str() + map(path));
    if (flag != "-Xcompiler")
      previous = flag;
  }
  return result;
}

} // namespace fencelint
