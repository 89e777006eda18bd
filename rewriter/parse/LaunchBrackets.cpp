#include "rewriter/parse/LaunchBrackets.h"

#include "checks/source/SourceText.h"

namespace fencelint {

std::string joinLaunchBrackets(llvm::StringRef bytes) {
  std::string joined = bytes.str();
  // Every header passes through here, and `StringRef::find` is far slower on so short a text.
  if (joined.find("<< <") == std::string::npos && joined.find(">> >") == std::string::npos)
    return joined;

  source::SourceText text("", joined);
  bool inLaunch = false;
  for (size_t token = 1; token < text.tokens().size(); ++token) {
    llvm::StringRef pair = text.spelling(token);
    bool opens = pair == "<<" && text.spelling(token - 1) != "operator";
    // A template in the configuration may end in the same way, but the expression then goes on.
    bool closes =
        inLaunch && pair == ">>" &&
        !llvm::is_contained({"::", ",", ")", "{", ">", ">>", "*", "&"}, text.spelling(token + 2));
    if (!(opens || closes) || text.spelling(token + 1) != pair.take_front())
      continue;
    inLaunch = opens;
    if (unsigned gap = text.tokens()[token].end; text.gapAfter(token) == " ")
      std::swap(joined[gap], joined[gap + 1]);
  }
  return joined;
}

} // namespace fencelint
