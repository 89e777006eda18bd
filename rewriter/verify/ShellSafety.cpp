#include "rewriter/verify/ShellSafety.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

bool hasAny(llvm::StringRef text, llvm::StringRef characters) {
  return text.find_first_of(characters) != llvm::StringRef::npos;
}

/// `\,` is nvcc's own escape, which it removes.
bool isSafeInQuotes(llvm::StringRef text) {
  return !hasAny(text, "\"") && text.count('\\') == text.count("\\,");
}

/// nvcc escapes the quotes in a macro's value, but a backslash of the value's own would undo that.
bool isSafeMacro(llvm::StringRef flag) {
  return !flag.ends_with("\\") && !flag.contains(R"(\\")") && !flag.contains(R"(\\\\)");
}

bool isSafeBare(llvm::StringRef text) {
  return text.count('"') % 2 == 0 && llvm::all_of(text, [](char c) {
           return !llvm::isASCII(c) || llvm::isAlnum(c) ||
                  llvm::StringRef(" \"%+,-./:=@_").contains(c);
         });
}

bool isSafe(llvm::StringRef argument, llvm::StringRef previous) {
  if (hasAny(argument, "$`\n\r"))
    return false;
  if (previous == "-Xcompiler")
    return true;
  if (argument.starts_with("-D") || argument.starts_with("-U"))
    return isSafeMacro(argument);
  if (argument.consume_front("-ccbin="))
    return isSafeInQuotes(argument) && isSafeBare(llvm::sys::path::filename(argument));
  return argument.starts_with("-") && !argument.starts_with("-I") ? isSafeBare(argument)
                                                                  : isSafeInQuotes(argument);
}

} // namespace

std::optional<std::string> findShellHazard(llvm::ArrayRef<std::string> arguments) {
  llvm::StringRef previous;
  for (const std::string &argument : arguments)
    if (!isSafe(argument, std::exchange(previous, argument)))
      return argument;
  return std::nullopt;
}

} // namespace fencelint
