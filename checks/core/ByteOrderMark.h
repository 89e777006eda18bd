// The mark with which some editors start a UTF-8 file.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace fencelint::inline core {

inline constexpr llvm::StringLiteral byteOrderMark = "\xEF\xBB\xBF";

inline llvm::StringRef withoutByteOrderMark(llvm::StringRef text) {
  text.consume_front(byteOrderMark);
  return text;
}

} // namespace fencelint::inline core
