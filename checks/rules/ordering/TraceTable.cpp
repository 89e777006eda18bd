#include "checks/rules/ordering/TraceTable.h"

#include "checks/core/ByteOrderMark.h"
#include "checks/core/Printable.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Unicode.h"

namespace fencelint::ordering {
namespace {

constexpr size_t longestQuotation = 44;

struct Row {
  bool isSecondSide;
  std::string text;
};

/// For valid UTF-8, which it does not cut inside a character.
std::string shortened(llvm::StringRef text) {
  size_t end = 0;
  for (size_t count = 0; count < longestQuotation && end < text.size(); ++count)
    end += llvm::getNumBytesForUTF8(text[end]);
  return text.take_front(end).str() + (end < text.size() ? "..." : "");
}

size_t widthOf(llvm::StringRef text) {
  int width = llvm::sys::unicode::columnWidthUTF8(text);
  return width < 0 ? text.size() : width;
}

std::string quote(const Position &at, source::UserFiles &files) {
  const source::SourceText &text = files.text(files.file(at.file));
  auto [number, column] = text.lineAndColumn(at.offset);
  llvm::StringRef line = text.bytes().drop_front(at.offset - (column - 1));
  line.consume_front(byteOrderMark);
  std::string code = line.take_until([](char c) { return c == '\n' || c == '\r'; }).trim().str();
  llvm::replace(code, '\t', ' ');
  return llvm::formatv("{0}:{1}: {2}", printable(unicode(llvm::sys::path::filename(at.file))),
                       number, printable(shortened(unicode(code))));
}

} // namespace

std::string tabulate(llvm::ArrayRef<TraceStep> trace, edit::EventLocator &locator,
                     source::UserFiles &files) {
  if (trace.empty())
    return "";
  std::vector<Row> rows;
  for (const TraceStep &step : trace) {
    std::optional<Position> at = step.event ? locator.position(*step.event) : std::nullopt;
    rows.push_back({step.isSecondSide, at ? quote(*at, files) : "(code out of sight)"});
    rows.push_back({step.isSecondSide, "  " + step.what});
  }
  constexpr llvm::StringRef heading = "one thread";
  size_t width = heading.size();
  for (const Row &row : rows)
    if (!row.isSecondSide)
      width = std::max(width, widthOf(row.text));

  std::string table;
  auto print = [&](llvm::StringRef left, llvm::StringRef right) {
    table += llvm::formatv("  {0}{1} |{2}{3}\n", left, std::string(width - widthOf(left), ' '),
                           right.empty() ? "" : " ", right);
  };
  print(heading, "another thread");
  for (const Row &row : rows)
    row.isSecondSide ? print("", row.text) : print(row.text, "");
  return table;
}

} // namespace fencelint::ordering
