// A litmus test, and the functions that read and judge one.

#pragma once

#include "checks/ptx/Program.h"

#include "llvm/Support/Error.h"

#include <functional>

/// Litmus tests, in the format of Dat3M's PTX suite.
namespace fencelint::ptx {

enum class Quantifier { Exists, NotExists, ForAll };

struct WrittenInstruction {
  unsigned line = 0;
  std::string text;
};

struct LitmusTest {
  std::string name;
  Program program;
  Quantifier quantifier = Quantifier::Exists;
  std::function<bool(const Outcome &)> condition;

  std::vector<std::string> locations;
  std::vector<std::vector<std::string>> registers;   ///< By thread.
  std::vector<std::vector<WrittenInstruction>> code; ///< By thread.
};

/// An error starts with "line N: ".
llvm::Expected<LitmusTest> readLitmus(llvm::StringRef bytes);

struct Verdict {
  bool holds = false;    ///< Of the final clause, with its quantifier.
  bool finishes = false; ///< Whether any run does.
  /// It satisfies the condition, or under `forall` breaks it.
  std::optional<Execution> witness;
};

llvm::Expected<Verdict> judge(const LitmusTest &test);

} // namespace fencelint::ptx
