// Litmus tests made of the PTX that nvcc emits for the library, against what C++ says of them.

#include "checks/ptx/Checker.h"
#include "test/library/Ptx.h"
#include "test/model/LitmusText.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace fencelint::test {
namespace {

using llvm::StringRef;
using Span = ptx::Scope;

constexpr std::array spans = {Span::Block, Span::Cluster, Span::Device, Span::System};

/// One call of the library. As a write or a read, "thread_fence" goes with a relaxed access.
struct Call {
  std::string operation;
  std::string order;
  Span scope;

  auto operator<=>(const Call &) const = default;

  bool isRelaxed() const { return order == "relaxed"; }
  bool releases() const { return !isRelaxed() && order != "acquire"; }
  bool acquires() const { return !isRelaxed() && order != "release"; }
  bool isFence() const { return operation == "thread_fence"; }

  std::string statement() const {
    constexpr std::array names = {"block", "cluster", "device", "system"};
    static const std::map<std::string, std::string> arguments = {
        {"thread_fence", ""}, {"load", "p, "},        {"store", "p, a, "},
        {"add", "p, a, "},    {"exchange", "p, a, "}, {"cas", "p, a, b, "}};
    return "atomic_" + operation + "(" + arguments.at(operation) + order +
           ", scoped::" + names.at(static_cast<size_t>(scope)) + ")";
  }
};

/// `access` is "load" or "store".
std::vector<Call> callsAt(Span scope, const std::string &access) {
  std::vector<Call> calls;
  for (const char *order : {"relaxed", access == "load" ? "acquire" : "release", "seq_cst"})
    calls.push_back({access, order, scope});
  for (const char *operation : {"thread_fence", "add", "exchange", "cas"})
    for (const char *order : {"relaxed", "acquire", "release", "acq_rel", "seq_cst"})
      calls.push_back({operation, order, scope});
  return calls;
}

std::vector<Call> accessesIn(const std::string &order, Span scope, const std::string &access) {
  std::vector<Call> calls = callsAt(scope, access);
  std::erase_if(calls, [&](const Call &call) { return call.order != order || call.isFence(); });
  return calls;
}

/// A kernel's fences and accesses, less the state space and type, which litmus tests lack.
std::vector<std::string> opcodesIn(StringRef kernel) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(kernel, words, " \t\n{};");
  std::vector<std::string> opcodes;
  for (StringRef word : words) {
    llvm::SmallVector<StringRef> parts(llvm::split(word, '.'));
    llvm::erase_if(parts, [](StringRef part) { return part == "global" || part.ends_with("32"); });
    if (llvm::is_contained({"ld", "st", "atom", "red", "fence", "membar"}, word.split('.').first) &&
        !word.starts_with("ld.param"))
      opcodes.push_back(llvm::join(parts, "."));
  }
  return opcodes;
}

class EmittedPtx : public Ptx {
protected:
  void compileCalls() {
    for (Span scope : scopes())
      for (const char *access : {"load", "store"})
        for (const Call &call : callsAt(scope, access))
          emitted[call];
    std::vector<Rule> rules;
    for (const Call &call : llvm::make_first_range(emitted))
      rules.push_back(
          {"int", "global", call.statement(),
           call.isFence() ? "(fence[^ ]* )?" : "(fence[^ ]* )?(ld|st|atom)[^ ]* (fence[^ ]* )?"});
    expectRules(rules);
    const std::string text = read("kernels.ptx");
    for (auto [index, entry] : llvm::enumerate(emitted))
      entry.second = opcodesIn(StringRef(text)
                                   .split(".entry rule" + std::to_string(index) + "(")
                                   .second.split(".entry ")
                                   .first);
  }

  void checkMessagePassing(const Call &writer, const Call &reader, Span span) const {
    const auto isStale =
        allows({"st.weak data, 1;" + writes(writer, "x"), reads(reader, "r0", "x") + readData},
               span, R"(P1:r0 == 1 /\ P1:r1 == 0)");
    if (writer.isRelaxed() || reader.isRelaxed() || std::min(writer.scope, reader.scope) < span)
      EXPECT_TRUE(isStale);
    else if (writer.releases() && reader.acquires())
      EXPECT_FALSE(isStale);
  }

  void checkMessagePassing(Span scope, Span span) const {
    for (const Call &writer : callsAt(scope, "store"))
      for (const Call &reader : callsAt(scope, "load"))
        checkMessagePassing(writer, reader, span);
  }

  void checkMixedScopes(Span scope, Span span) const {
    for (Span other : scopes())
      for (const Call &writer : accessesIn("release", scope, "store"))
        for (const Call &reader : accessesIn("acquire", other, "load"))
          checkMessagePassing(writer, reader, span);
  }

  void checkStoreBufferingAndIriw(Span scope, Span span) const {
    const std::string fence = code({"thread_fence", "seq_cst", scope}, "");
    for (const std::string order : {"relaxed", "seq_cst"})
      for (const Call &writer : accessesIn(order, scope, "store"))
        for (const Call &reader : accessesIn(order, scope, "load")) {
          expectWeak(order == "relaxed" || scope < span, {writer, "", reader}, span);
          if (order == "relaxed")
            expectWeak(scope < span, {writer, fence, reader}, span);
        }
    expectWeak(true, {{"store", "release", scope}, "", {"load", "acquire", scope}}, span);

    // Since C++20, seq_cst fences on one side and seq_cst accesses on the other are enough.
    const auto mixed =
        buffersStores({{"store", "relaxed", scope}, fence, {"load", "relaxed", scope}},
                      {{"store", "seq_cst", scope}, "", {"load", "seq_cst", scope}}, span);
    EXPECT_EQ(!!mixed, scope < span) << mixed.message();
  }

  void checkReleaseSequences(Span scope, Span span) const {
    const std::string acquire = reads({"load", "acquire", scope}, "r0", "x");
    auto expectStale = [&](bool expected, const Call &head, const std::string &middle) {
      const auto isStale =
          allows({"st.weak data, 1;" + writes(head, "x"), middle, acquire + readData}, span,
                 R"(P1:r0 == 1 /\ P2:r0 == 3 /\ P2:r1 == 0)");
      EXPECT_EQ(!!isStale, expected) << isStale.message();
    };
    for (const Call &head : callsAt(scope, "store")) {
      if (head.order == "acquire")
        continue;
      const bool isBroken = head.isRelaxed() || scope < span;
      expectStale(isBroken, head, code({"add", "relaxed", scope}, "r0, x, 2"));
      expectStale(isBroken, head, code({"exchange", "relaxed", scope}, "r0, x, 3"));
      expectStale(isBroken, head, code({"cas", "relaxed", scope}, "r0, x, 1, 3"));
      expectStale(isBroken || span > Span::Block, head,
                  code({"add", "relaxed", Span::Block}, "r0, x, 2"));
      expectStale(true, head, code({"load", "relaxed", scope}, "r0, x") + storeThree(scope));
    }

    // RC11 and C++17 let a store by the same thread continue a release sequence. C++20 does not,
    // and the one-sided fences of sm_90 use that freedom in acq_rel.
    const Call head = {"store", "release", scope};
    for (const char *operation : {"add", "exchange"}) {
      auto updateThenStore = [&](const std::string &order) {
        return code({operation, order, scope}, "r0, x, 4") + storeThree(scope);
      };
      expectStale(scope < span, head, updateThenStore("seq_cst"));
      expectStale(scope < span || GetParam().arch >= 90, head, updateThenStore("acq_rel"));
      expectStale(true, head, updateThenStore("relaxed"));
    }
  }

  /// The proved mapping of a seq_cst store is `fence.sc; st.release`.
  void checkSeqCstStore(Span scope, Span span) const {
    const std::string ours = code({"store", "seq_cst", scope}, "x, 1");
    const std::string proved =
        code({"thread_fence", "seq_cst", scope}, "") + code({"store", "release", scope}, "x, 1");
    ASSERT_THAT(ours, testing::HasSubstr("st.relaxed"));
    auto outcomes = [&](const std::string &store, const Call &reader) {
      const Threads threads = {writes({"store", "relaxed", scope}, "y") + store +
                                   storeThree(scope) + reads(reader, "r0", "z"),
                               writes({"store", "seq_cst", scope}, "z") + reads(reader, "r0", "x") +
                                   reads({"load", "relaxed", scope}, "r1", "y"),
                               code({"add", "relaxed", scope}, "r0, x, 4")};
      return llvm::cantFail(ptx::allowedOutcomes(
          llvm::cantFail(ptx::readLitmus(litmusText(threads, span, "0 == 0"))).program));
    };
    for (const char *order : {"relaxed", "acquire", "seq_cst"}) {
      const Call reader = {"load", order, scope};
      EXPECT_TRUE(outcomes(ours, reader) == outcomes(proved, reader)) << reader.statement();
    }
    const Call acquire = {"load", "acquire", scope};
    const std::string unfenced = writes({"store", "relaxed", scope}, "x");
    EXPECT_EQ(outcomes(unfenced, acquire) == outcomes(proved, acquire), scope < span);
  }

  static std::vector<Span> scopes() {
    if (GetParam().arch < 90)
      return {Span::Block, Span::Device, Span::System};
    return {spans.begin(), spans.end()};
  }

private:
  /// How a thread writes and reads, and the fence between two accesses, if any.
  struct Style {
    Call writer;
    std::string between;
    Call reader;
  };

  testing::AssertionResult buffersStores(const Style &a, const Style &b, Span span) const {
    return allows({writes(a.writer, "x") + a.between + reads(a.reader, "r0", "y"),
                   writes(b.writer, "y") + b.between + reads(b.reader, "r0", "x")},
                  span, R"(P0:r0 == 0 /\ P1:r0 == 0)");
  }

  testing::AssertionResult readersDisagree(const Style &style, Span span) const {
    const auto &[writer, between, reader] = style;
    return allows({writes(writer, "x"), writes(writer, "y"),
                   reads(reader, "r0", "x") + between + reads(reader, "r1", "y"),
                   reads(reader, "r0", "y") + between + reads(reader, "r1", "x")},
                  span, R"(P2:r0 != 0 /\ P2:r1 == 0 /\ P3:r0 != 0 /\ P3:r1 == 0)");
  }

  void expectWeak(bool expected, const Style &style, Span span) const {
    for (const auto &isWeak : {buffersStores(style, style, span), readersDisagree(style, span)})
      EXPECT_EQ(!!isWeak, expected) << isWeak.message();
  }

  std::string code(const Call &call, const std::string &operands) const {
    std::string text;
    for (const std::string &opcode : emitted.at(call)) {
      const bool isFence = opcode.starts_with("fence") || opcode.starts_with("membar");
      text += opcode + (isFence ? "" : " " + operands) + ";";
    }
    return text;
  }

  /// Makes a zero a one.
  std::string writes(const Call &call, const std::string &location) const {
    if (call.isFence())
      return code(call, "") + writes({"store", "relaxed", call.scope}, location);
    return code(call, (call.operation == "store" ? "" : "r9, ") + location +
                          (call.operation == "cas" ? ", 0, 1" : ", 1"));
  }

  /// The compare-and-swap fails, and has to acquire all the same.
  std::string reads(const Call &call, const std::string &result,
                    const std::string &location) const {
    static const std::map<std::string, std::string> values = {
        {"load", ""}, {"add", ", 0"}, {"exchange", ", 7"}, {"cas", ", 5, 6"}};
    if (call.isFence())
      return reads({"load", "relaxed", call.scope}, result, location) + code(call, "");
    return code(call, result + ", " + location + values.at(call.operation));
  }

  std::string storeThree(Span scope) const { return code({"store", "relaxed", scope}, "x, 3"); }

  static constexpr const char *readData = "ld.weak r1, data";
  std::map<Call, std::vector<std::string>> emitted;
};

// One test, so that the calls are compiled once for each architecture.
TEST_P(EmittedPtx, AllowsOnlyWhatCppAllows) {
  ASSERT_NO_FATAL_FAILURE(compileCalls());
  for (Span scope : scopes())
    for (Span span : spans) {
      checkMixedScopes(scope, span);
      // The widest span that the scope holds, and as a control the narrowest that it does not.
      if (span != scope && static_cast<int>(span) != static_cast<int>(scope) + 1)
        continue;
      checkMessagePassing(scope, span);
      checkStoreBufferingAndIriw(scope, span);
      checkReleaseSequences(scope, span);
      checkSeqCstStore(scope, span);
    }
}

INSTANTIATE_TEST_SUITE_P(Library, EmittedPtx,
                         testing::Values(nvccFor(70), nvccFor(80), nvccFor(90)));

} // namespace
} // namespace fencelint::test
