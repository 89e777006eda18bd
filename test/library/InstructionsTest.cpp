// Which types get a native instruction on which architecture, and how wide a swap the others get.

#include "test/library/Ptx.h"

namespace fencelint::test {
namespace {

/// The rules for relaxed operations at one scope, in one address space.
class TypeRules {
public:
  /// The target's architecture is the one whose instructions the library should choose.
  TypeRules(std::vector<Rule> &rules, Scope scope, std::string space, Target target)
      : rules(rules), scope(std::move(scope)), space(std::move(space)), arch(target.arch),
        isClang(target.compiler == Compiler::ClangCuda) {}

  void addLoadsAndStores() const {
    for (const auto &[type, bits] :
         {std::pair{"bool", 8}, {"__half", 16}, {"Bytes<4>", 32}, {"double", 64}}) {
      add(type, "load(p", access("ld", "relaxed", scope, space, bits, arch));
      add(type, "store(p, a", access("st", "relaxed", scope, space, bits, arch));
    }
  }

  void addIntegers() const {
    for (const auto &[type, kind] :
         {std::pair{"int", "s32"}, {"long", "s64"}, {"unsigned long", "u64"}, {"Flags", "u32"}})
      for (const std::string operation : {"min", "max"})
        add(type, operation + "(p, a", atom(operation + "." + kind));
    add("long", "add(p, a", atom("add.[su]64"));
    add("long long", "sub(p, a", atom("add.[su]64"));
    add("long", "xor(p, a", atom("xor.b64"));
    add("Flags", "or(p, a", atom("or.b32"));
    add("int *", "sub(p, 3", atom("add.[su]64"));
    add("int *", "max(p, a", atom("max.u64"));
    add("unsigned long", "inc(p, a", loop(64));
    add("signed char", "add(p, a", loop(narrowest()));
    add("bool", "or(p, a", loop(narrowest()));
    add("unsigned short", "dec(p, a", loop(narrowest()));
    add("Level", "min(p, a", loop(narrowest()));
  }

  void addExchanges() const {
    for (const auto &[type, bits] : {std::pair{"Bytes<4>", "32"}, {"double", "64"}}) {
      add(type, "exchange(p, a", atom(std::string("exch.b") + bits));
      add(type, "cas(p, a, b", usersSwap(std::string("cas.b") + bits));
    }
    add("Bytes<1>", "cas(p, a, b", loop(narrowest()));
    add("short", "cas(p, a, b", arch >= 70 ? atom("cas.b16") : loop(32));
    add("short", "exchange(p, a", loop(narrowest()));
  }

  void addWholeSixteenBytes() const {
    add("Bytes<16>", "exchange(p, a", atom("exch.b128"));
    add("Bytes<16>", "cas(p, a, b", atom("cas.b128"));
    add("Bytes<16>", "load(p", access("ld", "relaxed", scope, space, 128, arch));
    add("Bytes<16>", "store(p, a", access("st", "relaxed", scope, space, 128, arch));
  }

  /// Subtraction is the same instruction as addition, so that both round and flush alike.
  void addFloats() const {
    for (const std::string call : {"add(p, a", "sub(p, a"}) {
      add("float", call, atom("add.f32"));
      add("double", call, doubleAdd());
      add("__half", call, arch >= 70 ? halfAdd("f16") : loop(32));
      add("__half2", call, arch >= 60 ? halfAdd("f16x2") : cudasLoop(32));
      add("__nv_bfloat16", call,
          arch >= 90   ? halfAdd("bf16")
          : arch >= 70 ? cudasLoop(16)
                       : loop(32));
      add("__nv_bfloat162", call, arch >= 90 ? halfAdd("bf16x2") : cudasLoop(32));
      add("float2", call, floatVectorAdd(2));
      add("float4", call, floatVectorAdd(4));
    }
    add("double2", "add(p, a", times(2, doubleAdd()));
    add("int4", "max(p, a", times(4, atom("max.s32")));
    add("float", "min(p, a", floatExtreme(32));
    add("double", "max(p, a", floatExtreme(64));
    add("__half", "max(p, a", loop(narrowest()));
  }

private:
  void add(const std::string &type, const std::string &call, const std::string &pattern) const {
    rules.push_back(
        {type, space, "atomic_" + call + ", relaxed, scoped::" + scope.name + ")", pattern});
  }

  static std::string times(int count, const std::string &pattern) {
    return "(" + pattern + "){" + std::to_string(count) + "}";
  }

  int narrowest() const { return arch >= 70 ? 16 : 32; }

  std::string atom(const std::string &operation) const {
    return "atom.relaxed." + atomScope(scope, arch) + ".(" + space + "|generic)." + operation + " ";
  }

  /// Nothing but atomic loads and swaps of this width.
  std::string loop(int bits) const {
    const std::string load = access("ld", "relaxed", scope, "(" + space + "|generic)", bits, arch);
    return "((" + load + ")*" + atom("cas.b" + std::to_string(bits)) + ")+";
  }

  /// Where CUDA's function is itself a loop, the library may call it. Its first load is weak.
  std::string cudasLoop(int bits) const {
    if (scope.name == "system")
      return loop(bits);
    const std::string width = std::to_string(bits) + " ";
    return "(" + loop(bits) + "|ld.weak." + space + ".[bu]" + width + "atom.relaxed.gpu." + space +
           ".cas.b" + width + ")";
  }

  /// Clang's atomicCAS is seq_cst at system scope, and its twin stays so.
  std::string usersSwap(const std::string &operation) const {
    return isClang && scope.name == "device"
               ? "fence.sc.sys atom.acquire.sys.global." + operation + " "
               : atom(operation);
  }

  std::string doubleAdd() const { return arch >= 60 ? atom("add.f64") : loop(64); }

  /// An integer instruction for each sign, and a loop for NaN.
  std::string floatExtreme(int bits) const {
    return times(2, atom("(min|max).[su]" + std::to_string(bits))) + loop(bits);
  }

  /// CUDA's function has only device scope, which serves for a block too.
  std::string halfAdd(const std::string &type) const {
    return "atom.relaxed." + std::string(scope.name == "system" ? "sys" : "gpu") +
           ".generic.add.noftz." + type + " ";
  }

  /// The vector instruction exists only for global memory. Clang's function for it is no use: it
  /// is deleted when its result is unused, as it is here.
  std::string floatVectorAdd(int count) const {
    const std::string whole = atom("add.f32.v" + std::to_string(count));
    std::string byElement = times(count, atom("add.f32"));
    if (arch < 90 || space != "global")
      return byElement;
    return isClang ? whole + "|" + byElement : whole;
  }

  std::vector<Rule> &rules;
  Scope scope;
  std::string space;
  int arch;
  bool isClang;
};

void addRules(std::vector<Rule> &rules, const Scope &scope, const std::string &space,
              Target target) {
  const TypeRules at(rules, scope, space, target);
  at.addLoadsAndStores();
  at.addIntegers();
  at.addExchanges();
  at.addFloats();
  if (target.arch >= 90)
    at.addWholeSixteenBytes();
}

using Instructions = Ptx;

TEST_P(Instructions, AreNativeWhereTheTargetHasThem) {

  std::vector<Rule> rules;
  for (const Scope &scope : modifyingScopesOn(GetParam().arch))
    if (scope.name != "cluster")
      addRules(rules, scope, scope.name == "block" ? "shared" : "global", GetParam());
  expectRules(rules, {"-DWITH_HALVES"});
}

INSTANTIATE_TEST_SUITE_P(Library, Instructions,
                         testing::Values(nvccFor(50), nvccFor(60), nvccFor(70), nvccFor(80),
                                         nvccFor(90), nvccFor(120),
                                         Target{Compiler::ClangCuda, 90}));

using ForcedFallbacks = Ptx;

TEST_P(ForcedFallbacks, AreTheInstructionsOfTheOlderTarget) {
  std::vector<Rule> rules;
  addRules(rules, {"device", "gpu"}, "global", nvccFor(50));
  expectRules(rules, {"-DWITH_HALVES", "-DSCOPED_FALLBACK_ARCH=500"});
}

INSTANTIATE_TEST_SUITE_P(Library, ForcedFallbacks, testing::Values(nvccFor(90)));

} // namespace
} // namespace fencelint::test
