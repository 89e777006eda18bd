// A limit on the nesting of JSON that users supply.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace fencelint {

/// LLVM's JSON parser recurses, so deep nesting would overflow the stack. No file of ours needs it.
inline bool nestsTooDeeply(llvm::StringRef text) {
  int depth = 0;
  bool quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    char next = text[at];
    if (next == '\\')
      ++at;
    else if (next == '"')
      quoted = !quoted;
    else if (!quoted)
      depth += (next == '[' || next == '{') - (next == ']' || next == '}');
    if (depth > 64)
      return true;
  }
  return false;
}

} // namespace fencelint
