#include "rewriter/parse/LeadingIncludes.h"

#include "rewriter/parse/LaunchBrackets.h"
#include "rewriter/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace fencelint {
namespace {

/// Each shared line can cost a level of Clang's include depth, which ends at 200.
constexpr size_t maximumLines = 32;

std::optional<std::string> portableName(llvm::StringRef name, llvm::StringRef includer) {
  if (name.find_first_of("\\\r\n") != llvm::StringRef::npos)
    return std::nullopt;
  if (name.starts_with("<") && name.ends_with(">"))
    return name.str();
  if (!name.consume_front("\"") || !name.consume_back("\""))
    return std::nullopt;
  std::string beside = absolutePath(name, llvm::sys::path::parent_path(includer));
  llvm::StringRef chosen = llvm::sys::fs::is_regular_file(beside) ? llvm::StringRef(beside) : name;
  if (chosen.find_first_of("\"\\\r\n") != llvm::StringRef::npos)
    return std::nullopt;
  return ("\"" + chosen + "\"").str();
}

} // namespace

LeadingIncludes LeadingIncludes::of(const std::string &path, const Overlay &overlay) {
  const std::string *replaced = overlay.find(path);
  source::SourceText text(path, replaced ? *replaced
                                         : llvm::expectedToOptional(readFile(path)).value_or(""));
  LeadingIncludes result{.fileHash = llvm::xxh3_64bits(joinLaunchBrackets(text.bytes()))};
  size_t nextToken = 0;
  for (const source::Directive &directive : text.directives().take_front(maximumLines)) {
    if (directive.first != nextToken || text.keyword(directive) != "include" ||
        directive.last < directive.first + 3)
      break;
    std::optional<std::string> name =
        portableName(text.bytes().slice(text.tokens()[directive.first + 2].begin,
                                        text.tokens()[directive.last - 1].end),
                     path);
    if (!name)
      break;
    result.lines.push_back({"#include " + *name + "\n", directive.end});
    nextToken = directive.last;
  }
  return result;
}

} // namespace fencelint
