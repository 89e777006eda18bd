// The fences and qualifiers of every operation, in every order, at every scope.

#include "test/library/Ptx.h"

namespace fencelint::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const std::vector<std::string> orders = {"relaxed", "acquire", "release", "acq_rel", "seq_cst"};

bool acquires(const std::string &order) { return order != "relaxed" && order != "release"; }

/// The rules for one scope on one target.
class OrderRules {
public:
  OrderRules(Scope scope, Target target) : scope(std::move(scope)), target(target) {}

  void addFences(std::vector<Rule> &rules) const {
    for (const std::string &order : orders)
      rules.push_back({"int", "global", "atomic_thread_fence(" + tail(order), fence(order)});
  }

  void addLoadsAndStores(std::vector<Rule> &rules, const std::string &space) const {

    for (const std::string order : {"relaxed", "acquire", "seq_cst"})
      rules.push_back(
          {"int", space, "atomic_load(p, " + tail(order),
           order == "seq_cst" ? fence(order) + load("acquire", space) : load(order, space)});
    // fence.sc releases, so the store after it can be relaxed.
    for (const std::string order : {"relaxed", "release", "seq_cst"})
      rules.push_back({"int", space, "atomic_store(p, a, " + tail(order),
                       (order == "seq_cst" || target.arch < 70 ? fence(order) : "") +
                           access("st", order == "release" ? "release" : "relaxed", scope, space,
                                  32, target.arch)});
  }

  void addReadModifyWrites(std::vector<Rule> &rules) const {

    const std::vector<std::pair<std::string, std::string>> operations = {
        {"add(p, a", atom("add.[su]32")}, {"sub(p, a", atom("add.[su]32")},
        {"and(p, a", atom("and.b32")},    {"or(p, a", atom("or.b32")},
        {"xor(p, a", atom("xor.b32")},    {"min(p, a", atom("min.u32")},
        {"max(p, a", atom("max.u32")},    {"inc(p, a", atom("inc.u32")},
        {"dec(p, a", atom("dec.u32")},    {"exchange(p, a", atom("exch.b32")}};
    for (const auto &[call, relaxed] : operations)
      for (const std::string &order : orders)
        rules.push_back(
            {"unsigned", "global", "atomic_" + call + ", " + tail(order), ordered(order, relaxed)});
  }

  /// Each attempt of an update has its own fences, because the function may read through the old
  /// value or write what the new one publishes.
  void addSwapsAndUpdates(std::vector<Rule> &rules) const {
    for (const std::string &order : orders) {
      rules.push_back({"int", "global", "atomic_cas(p, a, b, " + tail(order), swap(order)});
      rules.push_back({"int", "global",
                       "atomic_update(p, [=](T old) { return old * a; }, " + tail(order),
                       load(acquires(order) ? "acquire" : "relaxed", "global") + "(" +
                           ordered(order, atom("cas.b32")) + ")+"});
    }
  }

  /// The leading fence runs before the outcome is known, so one order has to cover both.
  void addCompareExchanges(std::vector<Rule> &rules) const {
    for (const auto &[given, covering] : {std::pair{"relaxed, relaxed", "relaxed"},
                                          {"relaxed, acquire", "acquire"},
                                          {"release, relaxed", "release"},
                                          {"release, acquire", "acq_rel"},
                                          {"acquire, seq_cst", "seq_cst"}})
      rules.push_back({"int", "global",
                       "make_atomic_ref(*p, scoped::" + scope.name +
                           ").compare_exchange_weak(a, b, " + given + ")",
                       swap(covering)});
  }

private:
  std::string tail(const std::string &order) const {
    return order + ", scoped::" + scope.name + ")";
  }

  /// ptxas accepts a one-way fence below sm_90 too, but turns it into an illegal instruction.
  std::string fence(const std::string &order) const {
    if (order == "relaxed")
      return "";
    if (order == "seq_cst" || target.arch < 70)
      return "fence.sc." + scope.ptx + " ";
    return "fence." + (target.arch < 90 ? "acq_rel" : order) + "." + scope.ptx + " ";
  }

  /// Clang's scoped functions take generic addresses.
  std::string atom(const std::string &operation) const {
    const std::string space =
        target.compiler == Compiler::ClangCuda ? "(global|generic)" : "global";
    return "atom.relaxed." + atomScope(scope, target.arch) + "." + space + "." + operation + " ";
  }

  std::string load(const std::string &order, const std::string &space) const {
    return access("ld", order, scope, space, 32, target.arch) +
           (target.arch < 70 ? fence(order) : "");
  }

  /// Lustig et al. prove seq_cst for `fence.sc` and then `atom.acq_rel`, so its trailing fence
  /// releases too.
  std::string ordered(const std::string &order, const std::string &relaxed) const {
    if (order == "seq_cst")
      return fence(order) + relaxed + fence("acq_rel");
    const bool releases = order == "release" || order == "acq_rel";
    return (releases ? fence("release") : "") + relaxed + (acquires(order) ? fence("acquire") : "");
  }

  /// Clang's atomicCAS is seq_cst at system scope. Its twin stays so, or a migration would weaken
  /// it.
  std::string swap(const std::string &order) const {
    if (target.compiler == Compiler::ClangCuda && order == "relaxed" && scope.name == "device")
      return "fence.sc.sys atom.acquire.sys.global.cas.b32 ";
    return ordered(order, atom("cas.b32"));
  }

  Scope scope;
  Target target;
};

using Orders = Ptx;

TEST_P(Orders, GiveTheirFencesAndQualifiers) {
  std::vector<Rule> rules;
  for (const Scope &scope : scopesOn(GetParam().arch)) {
    const OrderRules at(scope, GetParam());
    at.addFences(rules);
    for (const char *space : {"global", "shared", "generic"})
      at.addLoadsAndStores(rules, space);
  }
  for (const Scope &scope : modifyingScopesOn(GetParam().arch)) {
    const OrderRules at(scope, GetParam());
    at.addReadModifyWrites(rules);
    at.addSwapsAndUpdates(rules);
    at.addCompareExchanges(rules);
  }
  expectRules(rules);
}

INSTANTIATE_TEST_SUITE_P(Library, Orders,
                         testing::Values(nvccFor(50), nvccFor(60), nvccFor(70), nvccFor(80),
                                         nvccFor(90), nvccFor(120),
                                         Target{Compiler::ClangCuda, 90}));

/// It is ptxas that turns an `atom` whose result is unused into a reduction, which never acquires.
class MachineCode : public LibraryOnTarget {
protected:
  void SetUp() override { requireCuda12("bin/nvdisasm"); }

  static std::string kernel(const std::string &listing, const std::string &name) {
    return llvm::StringRef(listing).split(".text." + name + ":").second.split("//--").first.str();
  }
};

TEST_P(MachineCode, NeverAcquiresThroughAReduction) {
  ASSERT_TRUE(succeeds(compile({"-cubin", source("unused_results.cu"), "-o", "out.cubin"})));
  const ProcessResult listing = run({cuda12("bin/nvdisasm"), "-c", "--no-dataflow", "out.cubin"});
  ASSERT_TRUE(succeeds(listing)); // It refuses illegal instructions.

  const auto reduces = ContainsRegex(" REDG?\\.");
  EXPECT_THAT(kernel(listing.out, "relaxed_device"), reduces);
  for (const std::string order : {"acquire", "acq_rel", "seq_cst"})
    for (const Scope &scope : modifyingScopesOn(GetParam().arch)) {
      const std::string code = kernel(listing.out, order + "_" + scope.name);
      EXPECT_THAT(code, HasSubstr(" ATOM")) << order << " at " << scope.name;
      EXPECT_THAT(code, Not(reduces)) << order << " at " << scope.name;
    }
}

INSTANTIATE_TEST_SUITE_P(Library, MachineCode,
                         testing::Values(nvccFor(50), nvccFor(60), nvccFor(70), nvccFor(80),
                                         nvccFor(90), nvccFor(120)));

} // namespace
} // namespace fencelint::test
