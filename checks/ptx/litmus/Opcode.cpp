#include "checks/ptx/litmus/Opcode.h"

#include "checks/ptx/Mnemonic.h"

#include "llvm/ADT/StringExtras.h"

namespace fencelint::ptx {
namespace {

using llvm::StringRef;
using Kind = Instruction::Kind;
using enum Order;

template <typename Value> using Spellings = std::initializer_list<std::pair<StringRef, Value>>;

const Spellings<Update> updates = {{"add", Update::Add},
                                   {"sub", Update::Subtract},
                                   {"exch", Update::Exchange},
                                   {"cas", Update::CompareAndSwap}};
const Spellings<Kind> kinds = {{"ld", Kind::Load},
                               {"st", Kind::Store},
                               {"atom", Kind::Atom},
                               {"red", Kind::Red},
                               {"fence", Kind::Fence}};
const Spellings<Instruction> wholeOpcodes = {{"bar.cta.sync", {Kind::BarrierSync}},
                                             {"bar.cta.arrive", {Kind::BarrierArrive}},
                                             {"ld.volatile", {Kind::Load, Relaxed, Scope::System}},
                                             {"st.volatile", {Kind::Store, Relaxed, Scope::System}},
                                             {"membar.cta", {Kind::Fence, SeqCst, Scope::Block}},
                                             {"membar.gl", {Kind::Fence, SeqCst, Scope::Device}},
                                             {"membar.sys", {Kind::Fence, SeqCst, Scope::System}}};

template <typename Value> std::optional<Value> lookUp(Spellings<Value> spellings, StringRef word) {
  for (const auto &[spelling, meaning] : spellings)
    if (spelling == word)
      return meaning;
  return std::nullopt;
}

/// False if there is no meaning, or `value` already has one.
template <typename Value> bool setOnce(std::optional<Value> &value, std::optional<Value> meaning) {
  return !value && (value = meaning);
}

bool canHave(Kind kind, Order order) {
  switch (kind) {
  case Kind::Load:
    return llvm::is_contained({Weak, Relaxed, Acquire}, order);
  case Kind::Store:
    return llvm::is_contained({Weak, Relaxed, Release}, order);
  case Kind::Fence:
    return order != Weak && order != Relaxed;
  default:
    return order != Weak && order != SeqCst;
  }
}

} // namespace

llvm::Expected<Instruction> readOpcode(StringRef opcode) {
  if (std::optional<Instruction> whole = lookUp(wholeOpcodes, opcode))
    return *whole;
  auto fail = [&](const llvm::Twine &why) {
    return llvm::createStringError("'" + opcode + "' " + why);
  };

  Mnemonic mnemonic(opcode);
  std::optional<Kind> kind = lookUp(kinds, mnemonic.opcode());
  if (!kind)
    return fail("is not an instruction that the model knows");
  bool isUpdate = kind == Kind::Atom || kind == Kind::Red;
  std::optional<Order> order;
  std::optional<Scope> scope;
  std::optional<Update> update;
  for (StringRef word : mnemonic.qualifiers())
    if (!setOnce(order, orderNamed(word)) && !setOnce(scope, scopeNamed(word)) &&
        !(isUpdate && setOnce(update, lookUp(updates, word))))
      return fail("cannot have '." + word + "'");

  if (!order)
    order = isUpdate ? Relaxed : kind == Kind::Fence ? AcqRel : Weak;
  if (!canHave(*kind, *order))
    return fail("cannot have that order");
  if (order == Weak && scope)
    return fail("is weak, and so has no scope");
  if (order != Weak && !scope && !isUpdate)
    return fail("needs a scope: .cta, .cluster, .gpu or .sys");
  if (kind == Kind::Atom && !update)
    return fail("needs .add, .sub, .exch or .cas");
  if (kind == Kind::Red && update != Update::Add && update != Update::Subtract)
    return fail("needs .add or .sub");
  return Instruction{*kind, *order, scope.value_or(Scope::Device), update.value_or(Update::Add)};
}

} // namespace fencelint::ptx
