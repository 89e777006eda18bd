#pragma once

#include "test/support/Workspace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/ScopedPrinter.h"

#include <filesystem>

namespace fencelint::test {

using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

inline constexpr const char *legacy = "__global__ void k(int *a) { atomicAdd(a, 1); }\n";
inline constexpr const char *migrated =
    "#include <scoped/atomic.h>\n\n__global__ void k(int *a) { "
    "scoped::atomic_ref(*a, scoped::device).fetch_add(1, scoped::relaxed); }\n";

/// A workspace in which the command is run as a user runs it.
class Command : public Workspace {
protected:
  /// Expects an exit status, and returns standard output followed by standard error.
  std::string exits(int status, const Words &arguments, const Words &variables = {}) const {
    ProcessResult result = fencelint(arguments, variables);
    EXPECT_EQ(result.status, status) << llvm::join(arguments, " ") << '\n'
                                     << result.out << result.err;
    return result.out + result.err;
  }

  /// Writes build/compile_commands.json as CMake does.
  void writeDatabase(const Words &files, const std::string &flags) const {
    Words entries;
    for (const std::string &file : files)
      entries.push_back(R"({"directory": ")" + path("build") + R"(", "file": ")" + path(file) +
                        R"(", "command": "nvcc -forward-unknown-to-host-compiler )" + flags +
                        " -x cu -c " + path(file) + " -o CMakeFiles/app.dir/" + file + ".o\"}");
    write("build/compile_commands.json", "[" + llvm::join(entries, ",\n") + "]\n");
  }

  /// Writes compile_commands.json. The last word of each command is its file.
  void describe(const Words &commands) const {
    llvm::json::Array entries;
    for (const std::string &command : commands)
      entries.push_back(llvm::json::Object{{"directory", path()},
                                           {"command", command},
                                           {"file", command.substr(command.rfind(' ') + 1)}});
    write("compile_commands.json", llvm::to_string(llvm::json::Value(std::move(entries))));
  }

  void writeProgram(llvm::StringRef name, const std::string &script) const {
    write(name, "#!/bin/sh\n" + script + "\n");
    std::filesystem::permissions(path(name), std::filesystem::perms::owner_all);
  }

  /// The names in one of the workspace's folders.
  Words listing(llvm::StringRef folder = "") const {
    Words names;
    for (const auto &entry : std::filesystem::directory_iterator(path(folder)))
      names.push_back(entry.path().filename());
    llvm::sort(names);
    return names;
  }
};

} // namespace fencelint::test
