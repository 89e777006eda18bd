#include "rewriter/report/Identity.h"

#include "checks/core/CheckTable.h"
#include "rewriter/report/Results.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

#include <filesystem>

namespace fencelint {
namespace {

constexpr size_t tokensEachSide = 40;
constexpr size_t longestCode = 500;

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

bool endsStatement(llvm::StringRef token) { return token == ";" || token == "{" || token == "}"; }

/// A string can hold a whole program, so only one line of it counts.
llvm::StringRef lineAround(llvm::StringRef bytes, unsigned offset) {
  return bytes.slice(bytes.rfind('\n', offset) + 1, bytes.find('\n', offset)).trim();
}

/// The tokens `[first, last)` of the simple statement, or the head of the `if` or loop, that holds
/// one. Braces around a body therefore change nothing.
std::pair<size_t, size_t> statementBounds(const source::SourceText &text, size_t at) {
  llvm::ArrayRef<source::TextToken> tokens = text.tokens();
  auto belongs = [&](size_t token) {
    return token < tokens.size() && tokens[token].directive == tokens[at].directive &&
           !endsStatement(text.spelling(token)) && text.spelling(token) != "else" &&
           text.spelling(token) != "do";
  };
  size_t first = at;
  while (first != 0 && at - first < tokensEachSide && belongs(first - 1))
    --first;
  size_t last = first;
  for (int depth = 0; last <= at || (last - at <= tokensEachSide && belongs(last));) {
    llvm::StringRef word = text.spelling(last++);
    depth += (word == "(" ? 1 : 0) - (word == ")" ? 1 : 0);
    bool isHead = llvm::is_contained({"if", "while", "for", "switch"}, text.spelling(first));
    if (word != ")" || depth > 0 || (depth == 0 && !isHead))
      continue;
    if (last > at)
      break;
    first = last;
    depth = 0;
  }
  return {first, last};
}

std::string statementAround(const source::SourceText &text, unsigned offset) {
  size_t at = text.tokenAt(offset);
  if (at == text.tokens().size() || offset < text.tokens()[at].begin ||
      text.tokens()[at].kind == source::TextToken::Kind::String)
    return lineAround(text.bytes(), offset).str();
  std::string code;
  for (auto [token, last] = statementBounds(text, at); token != last; ++token) {
    llvm::StringRef word = text.spelling(token);
    if (code.ends_with('"') && word.consume_front("\"")) // A formatter splits long strings.
      code.pop_back();
    else if (!code.empty() && isWordCharacter(code.back()) && isWordCharacter(word.front()))
      code += ' ';
    llvm::copy_if(word, std::back_inserter(code), [](char c) { return c != '\r'; });
  }
  return code;
}

bool namesFunction(const source::SourceText &text, size_t token) {
  llvm::StringRef word = text.spelling(token);
  bool isAttribute = word.starts_with("__") && word.ends_with("__");
  return text.tokens()[token].kind == source::TextToken::Kind::Identifier &&
         text.spelling(token + 1) == "(" && !isAttribute &&
         !llvm::is_contained({"alignas", "decltype", "noexcept", "requires", "sizeof"}, word);
}

/// A function's body is the first brace after `name(`, outside any other function.
std::map<size_t, llvm::StringRef> findFunctions(const source::SourceText &text) {
  std::map<size_t, llvm::StringRef> names{{0, ""}};
  llvm::StringRef candidate;
  unsigned depth = 0;
  for (size_t token = 0; token != text.tokens().size(); ++token) {
    llvm::StringRef word = text.spelling(token);
    if (text.tokens()[token].directive >= 0)
      continue;
    if (depth != 0) {
      depth += word == "{" ? 1 : 0;
      if (word == "}" && --depth == 0)
        names[token] = "";
    } else if (word == "{" && !candidate.empty()) {
      names[token] = std::exchange(candidate, "");
      depth = 1;
    } else if (endsStatement(word)) {
      candidate = "";
    } else if (candidate.empty() && namesFunction(text, token)) {
      candidate = word;
    }
  }
  return names;
}

} // namespace

std::string Identity::fingerprint(unsigned repeat) const {
  llvm::MD5 hash;
  for (const std::string &part : {file, check, function, code, std::to_string(repeat)})
    hash.update(part + '\0');
  return hash.final().digest().str().str();
}

Lacks lacksOf(const Finding &finding, SourceFiles &files) {
  Lacks lacks;
  std::set<std::tuple<Exposure::Lack, std::vector<Position>, unsigned>> seen;
  for (const Exposure &exposure : finding.exposures) {
    if (!seen.emplace(exposure.lack, exposure.trail, exposure.repeat).second)
      continue;
    std::vector<std::string> statements;
    statements.reserve(exposure.trail.size());
    for (const Position &at : exposure.trail)
      statements.push_back(statementAround(files.text(at.file), at.offset).substr(0, longestCode));
    lacks.insert((exposure.lack == Exposure::Lack::Fence ? "fence: " : "barrier: ") +
                 unicode(llvm::join(statements, " in ")));
  }
  return lacks;
}

Identity Identities::of(const Finding &finding, const source::SourceText &text) {
  Identity identity{.file = unicode(relativePath(finding.at.file, root)),
                    .check = finding.check,
                    .code =
                        unicode(statementAround(text, finding.at.offset).substr(0, longestCode)),
                    .isStrict = finding.formalOnly};
  if (llvm::is_contained(legacyChecks, finding.check))
    return identity;
  auto [names, isNew] = functions.try_emplace(finding.at.file);
  if (isNew)
    names->second = findFunctions(text);
  identity.function =
      unicode(std::prev(names->second.upper_bound(text.tokenAt(finding.at.offset)))->second);
  return identity;
}

std::string relativePath(llvm::StringRef path, llvm::StringRef folder) {
  return std::filesystem::path(path.str()).lexically_relative(folder.str());
}

} // namespace fencelint
