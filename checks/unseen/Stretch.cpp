#include "checks/unseen/Stretch.h"

#include "checks/source/Conditionals.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::unseen {
namespace {

/// Whether a directive asks no more than whether this is CUDA's device code.
bool asksForCuda(const source::SourceText &text, const source::Directive *directive) {
  return llvm::all_of(llvm::seq(directive->first + 2, directive->last), [&](size_t token) {
    return llvm::is_contained(
        {"defined", "(", ")", "!", "||", "&&", "__CUDACC__", "__CUDA_ARCH__", "__cplusplus"},
        text.spelling(token));
  });
}

/// A header that only gives a setting its default looks like one with a guard.
bool givesDefault(const source::SourceText &text, const source::Conditional &guard) {
  const source::Directive &define = *std::next(guard.branches.front());
  size_t value = define.first + 3;
  return value < define.last &&
         (text.spelling(value) != "1" ||
          llvm::all_of(
              text.tokens(), [](const source::TextToken &token) { return token.directive >= 0; }));
}

} // namespace

std::vector<Stretch> findBuildChoices(const source::SourceText &text) {
  std::vector<Stretch> choices;
  for (const source::Conditional &conditional : source::findConditionals(text))
    if ((!source::isIncludeGuard(text, conditional) || givesDefault(text, conditional)) &&
        !llvm::all_of(conditional.branches,
                      [&](const source::Directive *branch) { return asksForCuda(text, branch); }))
      choices.push_back({&text, conditional.start().first, conditional.last(text)});
  return choices;
}

} // namespace fencelint::unseen
