#include "rewriter/verify/SymbolNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

namespace fencelint {
namespace {

constexpr llvm::StringLiteral digits = "0123456789";
constexpr llvm::StringLiteral staticPrefix = "__nv_static_";
constexpr size_t hashDigits = 8;

/// Cuts each mangled identifier `<length><marker><hash>_<file>...` down to the marker.
std::string withoutModuleIds(llvm::StringRef name, llvm::StringRef marker) {
  std::string result;
  for (size_t at = name.find(marker); at != llvm::StringRef::npos; at = name.find(marker)) {
    // The name before may end in digits too, so the length is the shortest number that can be it.
    size_t start = at;
    size_t length = 0;
    while (length <= marker.size() + hashDigits && start > 0 && llvm::isDigit(name[start - 1]))
      llvm::to_integer(name.slice(--start, at), length, 10);
    llvm::StringRef hash = name.substr(at + marker.size()).ltrim('_').take_front(hashDigits);
    if (length > marker.size() + hashDigits && at + length <= name.size() &&
        llvm::all_of(hash, llvm::isHexDigit)) {
      result += name.take_front(start).str() + std::to_string(marker.size()) + marker.str();
      name = name.drop_front(at + length);
    } else {
      result += name.take_front(at + marker.size());
      name = name.drop_front(at + marker.size());
    }
  }
  return result + name.str();
}

/// Separate compilation puts `__nv_static_<length>_<module>_` before a name with internal linkage.
std::string withoutStaticPrefix(llvm::StringRef name) {
  auto [head, tail] = name.split(staticPrefix);
  size_t length = 0;
  if (tail.consumeInteger(10, length) || length + 2 > tail.size())
    return name.str();
  return head.str() + tail.drop_front(length + 2).str();
}

} // namespace

std::string stableName(llvm::StringRef name) {
  std::string result = withoutStaticPrefix(name);
  for (llvm::StringRef marker : {"_GLOBAL__N_", "_INTERNAL_"})
    result = withoutModuleIds(result, marker);
  if (isGeneratedName(result))
    result.resize(llvm::StringRef(result).rtrim(digits).rtrim('$').size());
  return result;
}

bool isGeneratedName(llvm::StringRef name) {
  return name.starts_with("$") || name.starts_with("_$_") || name.starts_with("__unnamed_");
}

std::string readableName(llvm::StringRef name) {
  constexpr llvm::StringLiteral internalScope = "_INTERNAL_::";
  std::string result = llvm::demangle(name);
  for (size_t at = result.find(internalScope); at != std::string::npos;
       at = result.find(internalScope))
    result.erase(at, internalScope.size());
  return result;
}

} // namespace fencelint
