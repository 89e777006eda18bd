#include "rewriter/diff/UnifiedDiff.h"

#include "rewriter/diff/LineDiff.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace fencelint {
namespace {

constexpr size_t contextLines = 3;

using Lines = llvm::ArrayRef<llvm::StringRef>;

void printName(llvm::StringRef prefix, llvm::StringRef path, llvm::raw_ostream &out) {
  auto needsEscape = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
  if (llvm::any_of(path, needsEscape) || path.ends_with(" ")) {
    out << '"' << prefix;
    out.write_escaped(path) << "\"\n";
    return;
  }
  // Without the tab, patch takes the first space for the end of the name.
  out << prefix << path << (path.contains(' ') ? "\t\n" : "\n");
}

void printRange(char sign, size_t begin, size_t end, llvm::raw_ostream &out) {
  out << sign << (begin == end ? begin : begin + 1);
  if (end - begin != 1)
    out << ',' << end - begin;
}

void printLines(char sign, Lines lines, size_t begin, size_t end, llvm::raw_ostream &out) {
  for (llvm::StringRef line : lines.slice(begin, end - begin))
    out << sign << line << (line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

void printHunk(llvm::ArrayRef<LineChange> changes, Lines before, Lines after,
               llvm::raw_ostream &out) {
  const LineChange &first = changes.front();
  const LineChange &last = changes.back();
  size_t leading = std::min(contextLines, first.beforeBegin);
  size_t trailing = std::min(contextLines, before.size() - last.beforeEnd);
  out << "@@ ";
  printRange('-', first.beforeBegin - leading, last.beforeEnd + trailing, out);
  out << ' ';
  printRange('+', first.afterBegin - leading, last.afterEnd + trailing, out);
  out << " @@\n";

  size_t next = first.beforeBegin - leading;
  for (const LineChange &change : changes) {
    printLines(' ', before, next, change.beforeBegin, out);
    printLines('-', before, change.beforeBegin, change.beforeEnd, out);
    printLines('+', after, change.afterBegin, change.afterEnd, out);
    next = change.beforeEnd;
  }
  printLines(' ', before, next, next + trailing, out);
}

} // namespace

std::string unifiedDiff(llvm::StringRef path, llvm::StringRef before, llvm::StringRef after) {
  std::vector<llvm::StringRef> beforeLines = splitLines(before);
  std::vector<llvm::StringRef> afterLines = splitLines(after);
  std::vector<LineChange> changes = diffLines(beforeLines, afterLines);
  std::string patch;
  if (changes.empty())
    return patch;

  llvm::raw_string_ostream out(patch);
  printName("a/", path.ltrim('/'), out << "--- ");
  printName("b/", path.ltrim('/'), out << "+++ ");
  for (llvm::ArrayRef<LineChange> rest = changes; !rest.empty();) {
    size_t count = 1;
    while (count < rest.size() &&
           rest[count].beforeBegin - rest[count - 1].beforeEnd <= 2 * contextLines)
      ++count;
    printHunk(rest.take_front(count), beforeLines, afterLines, out);
    rest = rest.drop_front(count);
  }
  return patch;
}

} // namespace fencelint
