#pragma once

#include "test/library/Library.h"

namespace fencelint::test {

/// One statement, compiled as a kernel of its own, and the instructions that it must give.
struct Rule {
  std::string type;      ///< Called `T` in the statement, which has `T *p` and `T a, b`.
  std::string space;     ///< Where `p` points: "global", "shared" or, if unknown, "generic".
  std::string statement; ///< Names from `scoped` need no qualifier.

  /// A regular expression for all the kernel's fences and memory accesses, each followed by a
  /// space, in which a dot is only a dot. Defaults are spelled out in a fixed order, and `membar`
  /// is `fence.sc`: "fence.sc.gpu atom.relaxed.gpu.global.add.u32 ld.weak.generic.b32 ".
  std::string instructions;
};

struct Scope {
  std::string name; ///< "block"
  std::string ptx;  ///< "cta"
};

/// The scopes at which an architecture has loads, stores and fences.
std::vector<Scope> scopesOn(int arch);

/// Those at which it has read-modify-writes.
std::vector<Scope> modifyingScopesOn(int arch);

/// A pattern for the scope of the `atom` instruction that serves a scope.
std::string atomScope(const Scope &scope, int arch);

/// A pattern for a relaxed or ordered `ld` or `st`, without the fences that may go with it.
std::string access(const std::string &opcode, const std::string &order, const Scope &scope,
                   const std::string &space, int bits, int arch);

class Ptx : public LibraryOnTarget {
protected:
  /// Compiles all the rules at once, checks them, and assembles the PTX into `kernels.cubin`, where
  /// rule N is the kernel `ruleN`.
  void expectRules(const std::vector<Rule> &rules, Arguments options = {}) const;
};

} // namespace fencelint::test
