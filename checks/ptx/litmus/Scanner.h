// Splits a litmus test into tokens.

#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace fencelint::ptx {

/// Reads a litmus test token by token. It keeps the first error and from then on is at the end, so
/// that its users need not check each step.
class Scanner {
public:
  explicit Scanner(llvm::StringRef text);

  /// Empty at the end.
  llvm::StringRef peek() const { return token; }
  llvm::StringRef take();
  bool consume(llvm::StringRef wanted);
  void expect(llvm::StringRef wanted);
  bool isAtName() const;
  bool isAtNumber() const;
  llvm::StringRef name(llvm::StringRef what);
  int64_t number();

  /// Takes the next token and the rest of its line.
  llvm::StringRef takeLine();

  /// From `first`, which `peek` gave, to the end of the last token taken.
  llvm::StringRef textFrom(llvm::StringRef first) const;
  unsigned lineOf(llvm::StringRef part) const;

  /// At the last token taken, or at `part` of the text.
  void fail(const llvm::Twine &message) { failAt(previous, message); }
  void failAt(llvm::StringRef part, const llvm::Twine &message);
  void failExpecting(const llvm::Twine &what);
  bool hasFailed() const { return !firstError.empty(); }
  llvm::Error error() const;

private:
  void scanFrom(const char *position);

  llvm::StringRef text;
  llvm::StringRef previous;
  llvm::StringRef token;
  std::string firstError;
};

} // namespace fencelint::ptx
