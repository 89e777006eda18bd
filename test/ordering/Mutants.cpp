#include "test/ordering/Mutants.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace fencelint::test {
namespace {

using llvm::StringRef;
using Lines = llvm::SmallVector<StringRef>;

StringRef code(StringRef line) { return line.split("//").first.trim(); }
size_t indent(StringRef line) { return line.find_first_not_of(' '); }

bool synchronises(StringRef line) {
  static const llvm::Regex call(
      R"(^(__threadfence[a-z_]*|__syncthreads|__syncwarp|[a-z:]*atomic_thread_fence)\(.*\);$)");
  return call.match(code(line));
}

/// The nearest line in a direction, if it is a whole statement of the same block.
std::optional<size_t> neighbour(const Lines &lines, size_t index, int step) {
  size_t other = index + step;
  while (other < lines.size() && code(lines[other]).empty())
    other += step;
  if (other >= lines.size() - 1 || indent(lines[other]) != indent(lines[index]))
    return std::nullopt;
  StringRef statement = code(lines[other]);
  bool whole = (statement.ends_with(";") || statement.ends_with("{}")) &&
               !statement.starts_with("}") && !statement.starts_with("else") &&
               !code(lines[other + 1]).starts_with("else");
  return whole ? std::optional(other) : std::nullopt;
}

/// The line with its first scope one step narrower.
std::optional<std::string> narrowed(StringRef line) {
  static constexpr std::pair<StringRef, StringRef> steps[] = {
      {"(__threadfence|atomic[A-Z][A-Za-z]*)_system", "\\1"},
      {"(__threadfence|atomic[A-Z][A-Za-z]*)\\(", "\\1_block("},
      {"__syncthreads\\(", "__syncwarp("},
      {"(scoped::|thread_scope_)system", "\\1device"},
      {"(scoped::|thread_scope_)device", "\\1block"}};
  for (auto [from, to] : steps)
    if (llvm::Regex pattern(from); pattern.match(code(line)))
      return pattern.sub(to, line);
  return std::nullopt;
}

} // namespace

std::vector<Mutant> mutate(StringRef file, StringRef text) {
  Lines lines;
  text.split(lines, '\n');
  std::vector<Mutant> mutants;
  for (size_t index = 0; index < lines.size(); ++index) {
    auto add = [&](StringRef change, StringRef replacement, std::optional<size_t> other = {}) {
      Lines changed = lines;
      changed[index] = replacement;
      if (other)
        changed[*other] = lines[index];
      mutants.push_back(
          {llvm::formatv("{0}:{1}:{2}", file, index + 1, change), llvm::join(changed, "\n")});
    };
    if (std::optional<std::string> narrower = narrowed(lines[index]))
      add("narrow", *narrower);
    if (!synchronises(lines[index]))
      continue;
    add("remove", ";");
    for (int step : {-1, 1})
      if (std::optional<size_t> other = neighbour(lines, index, step))
        add(step < 0 ? "up" : "down", lines[*other], other);
  }
  return mutants;
}

} // namespace fencelint::test
