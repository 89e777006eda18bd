#include "rewriter/parse/LaunchBrackets.h"

#include "checks/source/SourceText.h"

namespace fencelint {

std::string joinLaunchBrackets(llvm::StringRef bytes) {
  std::string joined = bytes.str();
  // Every header passes through here, and `StringRef::find` is far slower on so short a text.
  if (joined.find("<< <") == std::string::npos && joined.find(">> >") == std::string::npos)
    return joined;

  source::SourceText text("", joined);
  bool hasLaunch = false;
  for (size_t token = 1; token < text.tokens().size(); ++token) {
    llvm::StringRef pair = text.spelling(token);
    // Templates may end in the same way as a launch, and Clang splits their `>>>` again.
    if ((pair != "<<" && (!hasLaunch || pair != ">>")) ||
        text.spelling(token + 1) != pair.take_front() || text.spelling(token - 1) == "operator")
      continue;
    hasLaunch = true;
    if (unsigned gap = text.tokens()[token].end; text.gapAfter(token) == " ")
      std::swap(joined[gap], joined[gap + 1]);
  }
  return joined;
}

} // namespace fencelint
