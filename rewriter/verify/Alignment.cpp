#include "rewriter/verify/Alignment.h"

#include "checks/core/ByteOrderMark.h"
#include "rewriter/diff/LineDiff.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

constexpr size_t maxRawDelimiter = 16;

bool isContinued(llvm::StringRef line) {
  line = line.rtrim();
  return line.ends_with("\\") || line.ends_with("?\?/");
}

/// Where the last raw string that opens in `line`, a part of `text`, ends; 0 if none does.
/// Look-alikes in comments count too: that can only withhold padding, which is always safe.
size_t endOfRawStrings(llvm::StringRef line, llvm::StringRef text) {
  size_t end = 0;
  for (size_t at = line.find("R\""); at != llvm::StringRef::npos; at = line.find("R\"", at + 1)) {
    llvm::StringRef opening = line.substr(at + 2, maxRawDelimiter + 1);
    size_t length = opening.find_first_of("() \\");
    if (length == llvm::StringRef::npos || opening[length] != '(')
      continue;
    size_t closing = text.find(")" + opening.take_front(length).str() + "\"",
                               opening.data() - text.data() + length);
    if (closing != llvm::StringRef::npos)
      end = std::max(end, closing + 1);
  }
  return end;
}

/// Copies a text line by line, with blank lines between where asked.
class Padder {
public:
  explicit Padder(llvm::StringRef source) : text(source) {
    if (text.consume_front(byteOrderMark))
      result = byteOrderMark;
    lines = splitLines(text);
  }

  std::vector<llvm::StringRef> lines;
  size_t next = 0; ///< The line to be copied next.
  size_t written = 0;
  std::string result;

  void padTo(size_t count) {
    bool inRawString = static_cast<size_t>(lines[next].data() - text.data()) < rawStringEnd;
    if (written >= count || inRawString || (next > 0 && isContinued(lines[next - 1])))
      return;
    result.append(count - written, '\n');
    written = count;
  }

  void copyLine() {
    rawStringEnd = std::max(rawStringEnd, endOfRawStrings(lines[next], text));
    result += lines[next++];
    ++written;
  }

  void copyUpTo(size_t end) {
    while (next < end)
      copyLine();
  }

  bool nextIsBlankOrInclude() const {
    llvm::StringRef line = lines[next].trim();
    return line.empty() || (line.consume_front("#") && line.ltrim().starts_with("include"));
  }

private:
  llvm::StringRef text;
  size_t rawStringEnd = 0;
};

void copyAbreast(Padder &before, Padder &after) {
  before.padTo(after.written);
  after.padTo(before.written);
  before.copyLine();
  after.copyLine();
}

/// Changed lines correspond in order, once the longer side's includes and blank lines are set
/// aside.
void copyChange(const LineChange &change, Padder &before, Padder &after) {
  while (before.next < change.beforeEnd && after.next < change.afterEnd) {
    size_t beforeLeft = change.beforeEnd - before.next;
    size_t afterLeft = change.afterEnd - after.next;
    Padder &longer = beforeLeft > afterLeft ? before : after;
    if (beforeLeft != afterLeft && longer.nextIsBlankOrInclude())
      longer.copyLine();
    else
      copyAbreast(before, after);
  }
  before.copyUpTo(change.beforeEnd);
  after.copyUpTo(change.afterEnd);
}

} // namespace

bool hasSourceName(llvm::StringRef path) {
  static constexpr llvm::StringLiteral extensions[] = {
      "",     ".c",   ".c++", ".cc",  ".cpp", ".cu",  ".cuh", ".cuinl",
      ".cxx", ".def", ".h",   ".h++", ".hh",  ".hip", ".hpp", ".hxx",
      ".icc", ".inc", ".inl", ".ipp", ".tcc", ".tpp", ".txx"};
  return llvm::is_contained(extensions, llvm::sys::path::extension(path).lower());
}

void alignLines(std::string &before, std::string &after) {
  Padder first(before);
  Padder second(after);
  for (const LineChange &change : diffLines(first.lines, second.lines)) {
    while (first.next < change.beforeBegin)
      copyAbreast(first, second);
    copyChange(change, first, second);
  }
  while (first.next < first.lines.size())
    copyAbreast(first, second);
  before = std::move(first.result);
  after = std::move(second.result);
}

} // namespace fencelint
