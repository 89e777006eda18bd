#pragma once

#include "test/rewrite/Migration.h"

#include <map>

namespace fencelint::test {

using Texts = std::map<std::string, std::string>;

inline const std::string orderingOnly = "--checks=-fencelint-legacy-*";

/// One warning as the command or clang-tidy printed it. Files go by their last name.
struct Warning {
  std::string file;
  unsigned line = 0;
  std::string check; ///< Without `fencelint-`.
  std::string message;
  Words notes; ///< Each as `file:line: message`.

  auto operator<=>(const Warning &) const = default;
};

std::ostream &operator<<(std::ostream &out, const Warning &warning);

/// Sorted, and so are the notes of each.
std::vector<Warning> parseWarnings(llvm::StringRef output);

/// The files of a folder in test/fixtures whose names end so.
Texts readFixtures(const std::string &folder, llvm::StringRef suffix = "");

class Ordering : public Migration {
protected:
  void writeAll(const Texts &texts, const std::string &folder = ".") const;

  /// The ordering warnings of `check`. Every file must parse.
  std::vector<Warning> warnings(Words arguments = {}) const;

  /// A line that ends in `// fault: CHECK...` must have just those warnings, and no other line any.
  void expectMarkedFaults(const Texts &texts, Words arguments = {}) const;

  /// Runs an unmodified clang-tidy with the plugin.
  ProcessResult tidy(const Words &arguments) const;

  /// Has nvcc compile files as one unit, each in a namespace of its own.
  void expectToCompile(const Words &files, const std::string &standard = "c++17") const;
};

} // namespace fencelint::test
