// How a baseline and a fingerprint recognise a finding.

#pragma once

#include "checks/core/Finding.h"
#include "checks/source/SourceText.h"
#include "rewriter/survey/SourceFiles.h"

#include <map>
#include <set>

namespace fencelint {

/// What stays the same about a finding when lines move, code is reformatted, or the checkout is
/// elsewhere. Baselines store these, so how they are worked out is part of that format.
struct Identity {
  std::string file; ///< Relative to the project's root.
  std::string check;
  std::string function;  ///< Empty for a legacy call, whose surroundings do not matter.
  std::string code;      ///< The tokens of the statement.
  bool isStrict = false; ///< Reported only under `Strict`.

  auto operator<=>(const Identity &) const = default;

  /// 32 hexadecimal digits. `repeat` tells equal identities apart.
  std::string fingerprint(unsigned repeat) const;
};

/// What a fault leaves unordered, such as "fence: *data=1". It is no part of the identity, so that
/// a fault keeps its fingerprint as that grows or shrinks.
using Lacks = std::multiset<std::string>;

Lacks lacksOf(const Finding &finding, SourceFiles &files);

class Identities {
public:
  explicit Identities(std::string root) : root(std::move(root)) {}

  Identity of(const Finding &finding, const source::SourceText &text);

private:
  std::string root;
  /// By file, then by the token from which the name applies.
  std::map<std::string, std::map<size_t, llvm::StringRef>> functions;
};

/// Both are absolute. The result may start with `..`.
std::string relativePath(llvm::StringRef path, llvm::StringRef folder);

} // namespace fencelint
