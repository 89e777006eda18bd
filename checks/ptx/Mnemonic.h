// Splits a PTX mnemonic into its words, for inline assembly and for litmus tests alike.

#pragma once

#include "checks/ptx/Program.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace fencelint::ptx {

std::optional<Order> orderNamed(llvm::StringRef qualifier);
std::optional<Scope> scopeNamed(llvm::StringRef qualifier);

/// A type such as `.u32`, `.f16x2` or `.pred`.
struct DataType {
  enum class Kind { Bits, Unsigned, Signed, Float, Predicate };

  Kind kind;
  unsigned bits;
};

/// Such as `atom.acquire.gpu.add.u32`. It refers to the text that it is made from.
class Mnemonic {
public:
  explicit Mnemonic(llvm::StringRef text) { text.split(words, '.'); }

  llvm::StringRef opcode() const { return words.front(); }
  llvm::ArrayRef<llvm::StringRef> qualifiers() const { return llvm::ArrayRef(words).drop_front(); }
  bool has(llvm::StringRef qualifier) const;
  /// Whether it has the opcode of a pattern, and all its qualifiers among others.
  bool matches(const Mnemonic &pattern) const;

  /// In order; a conversion has two.
  llvm::SmallVector<DataType, 2> types() const;
  /// 1 unless it is a vector.
  unsigned elements() const;

private:
  llvm::SmallVector<llvm::StringRef, 8> words;
};

} // namespace fencelint::ptx
