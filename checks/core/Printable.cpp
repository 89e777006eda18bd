#include "checks/core/Printable.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace fencelint::inline core {

std::string unicode(llvm::StringRef bytes) {
  return llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes);
}

std::string printable(llvm::StringRef text) {
  std::string result;
  for (unsigned char byte : text) {
    if (byte < 0x20 || byte == 0x7f || (byte == '[' && result.ends_with("##")))
      result += llvm::formatv("\\x{0:x-2}", static_cast<unsigned>(byte));
    else
      result += static_cast<char>(byte);
  }
  return result;
}

} // namespace fencelint::inline core
