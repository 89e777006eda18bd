#include "checks/ptx/litmus/Scanner.h"

#include "llvm/ADT/StringExtras.h"

namespace fencelint::ptx {
namespace {

using llvm::StringRef;

bool isWordPart(char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; }

size_t tokenLength(StringRef rest) {
  for (StringRef pair : {"/\\", "\\/", "==", "!="})
    if (rest.starts_with(pair))
      return pair.size();
  size_t sign = rest.starts_with("-") ? 1 : 0;
  return std::max<size_t>(1, sign + rest.substr(sign).take_while(isWordPart).size());
}

std::string describe(StringRef token) {
  if (token.empty())
    return "the end of the file";
  return llvm::isPrint(token.front()) ? "'" + token.take_front(40).str() + "'"
                                      : "the byte 0x" + llvm::toHex(token);
}

} // namespace

Scanner::Scanner(StringRef text) : text(text), previous(text.take_front(0)) {
  scanFrom(text.begin());
}

void Scanner::scanFrom(const char *position) {
  StringRef rest = text.drop_front(position - text.begin()).ltrim();
  while (rest.starts_with("\"")) {
    size_t end = rest.find('"', 1);
    if (end == StringRef::npos)
      return failAt(rest, "this comment has no closing '\"'");
    rest = rest.drop_front(end + 1).ltrim();
  }
  token = rest.take_front(tokenLength(rest));
}

StringRef Scanner::take() {
  if (token.empty())
    return {};
  previous = token;
  scanFrom(token.end());
  return previous;
}

bool Scanner::consume(StringRef wanted) { return token == wanted && !take().empty(); }

void Scanner::expect(StringRef wanted) {
  if (!consume(wanted))
    failExpecting("'" + wanted + "'");
}

bool Scanner::isAtName() const {
  return !token.empty() && (llvm::isAlpha(token.front()) || token.front() == '_');
}

bool Scanner::isAtNumber() const {
  return !token.empty() && (llvm::isDigit(token.front()) || token.front() == '-');
}

StringRef Scanner::name(StringRef what) {
  if (!isAtName())
    failExpecting(what);
  return take();
}

int64_t Scanner::number() {
  int64_t value = 0;
  if (token.getAsInteger(10, value))
    failExpecting("a decimal number of at most 64 bits");
  take();
  return value;
}

StringRef Scanner::takeLine() {
  if (!token.empty())
    token = text.drop_front(token.begin() - text.begin()).take_until([](char c) {
      return c == '\n' || c == '\r';
    });
  return take().rtrim();
}

StringRef Scanner::textFrom(StringRef first) const {
  return hasFailed() ? "" : StringRef(first.begin(), previous.end() - first.begin());
}

unsigned Scanner::lineOf(StringRef part) const {
  StringRef before = hasFailed() ? "" : text.take_front(part.begin() - text.begin());
  return 1 + before.count('\n') + before.count('\r') - before.count("\r\n");
}

void Scanner::failAt(StringRef part, const llvm::Twine &message) {
  if (!hasFailed())
    firstError = ("line " + llvm::Twine(lineOf(part)) + ": " + message).str();
  token = {};
}

void Scanner::failExpecting(const llvm::Twine &what) {
  failAt(token.empty() ? previous : token, "expected " + what + ", not " + describe(token));
}

llvm::Error Scanner::error() const {
  return hasFailed() ? llvm::createStringError(firstError) : llvm::Error::success();
}

} // namespace fencelint::ptx
