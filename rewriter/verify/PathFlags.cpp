#include "rewriter/verify/PathFlags.h"

namespace fencelint {

std::vector<std::string> mapIncludePaths(llvm::ArrayRef<std::string> flags,
                                         llvm::function_ref<std::string(llvm::StringRef)> map) {
  static constexpr llvm::StringLiteral options[] = {"-I",      "-isystem",   "-include",
                                                    "-iquote", "-idirafter", "-imacros"};
  std::vector<std::string> result;
  llvm::StringRef previous;
  for (llvm::StringRef flag : flags) {
    size_t slash = flag.find('/');
    llvm::StringRef option = slash == 0 ? previous : flag.take_front(slash);
    if (slash != llvm::StringRef::npos && llvm::is_contained(options, option))
      result.push_back(flag.take_front(slash).str() + map(flag.drop_front(slash)));
    else
      result.push_back(flag.str());
    if (flag != "-Xcompiler")
      previous = flag;
  }
  return result;
}

} // namespace fencelint
