#include "checks/ptx/Mnemonic.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace fencelint::ptx {
namespace {

std::optional<DataType> typeNamed(llvm::StringRef word) {
  using enum DataType::Kind;
  if (word == "pred")
    return DataType{Predicate, 8};
  for (auto [prefix, kind] : {std::pair("bf", Float), std::pair("f", Float), std::pair("b", Bits),
                              std::pair("u", Unsigned), std::pair("s", Signed)}) {
    llvm::StringRef rest = word;
    unsigned bits = 0;
    if (!rest.consume_front(prefix) || rest.consumeInteger(10, bits))
      continue;
    // Two numbers in one register do not add up like one.
    if (rest == "x2")
      return DataType{Float, bits * 2};
    if (rest.empty())
      return DataType{kind, bits};
  }
  return std::nullopt;
}

} // namespace

std::optional<Order> orderNamed(llvm::StringRef qualifier) {
  return llvm::StringSwitch<std::optional<Order>>(qualifier)
      .Case("weak", Order::Weak)
      .Case("relaxed", Order::Relaxed)
      .Case("acquire", Order::Acquire)
      .Case("release", Order::Release)
      .Case("acq_rel", Order::AcqRel)
      .Case("sc", Order::SeqCst)
      .Default(std::nullopt);
}

std::optional<Scope> scopeNamed(llvm::StringRef qualifier) {
  return llvm::StringSwitch<std::optional<Scope>>(qualifier)
      .Case("cta", Scope::Block)
      .Case("cluster", Scope::Cluster)
      .Case("gpu", Scope::Device)
      .Case("sys", Scope::System)
      .Default(std::nullopt);
}

bool Mnemonic::has(llvm::StringRef qualifier) const {
  return llvm::is_contained(qualifiers(), qualifier);
}

bool Mnemonic::matches(const Mnemonic &pattern) const {
  return opcode() == pattern.opcode() &&
         llvm::all_of(pattern.qualifiers(), [&](llvm::StringRef word) { return has(word); });
}

llvm::SmallVector<DataType, 2> Mnemonic::types() const {
  llvm::SmallVector<DataType, 2> found;
  for (llvm::StringRef word : qualifiers())
    if (std::optional<DataType> type = typeNamed(word))
      found.push_back(*type);
  return found;
}

unsigned Mnemonic::elements() const { return has("v2") ? 2 : has("v4") ? 4 : has("v8") ? 8 : 1; }

} // namespace fencelint::ptx
