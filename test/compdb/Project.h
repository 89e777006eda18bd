#pragma once

#include "rewriter/compdb/CommandSource.h"
#include "test/support/Workspace.h"

#include "llvm/ADT/StringExtras.h"

namespace fencelint::test {

using Words = std::vector<std::string>;

inline std::string joined(const Words &words) { return llvm::join(words, " "); }

/// A workspace whose compile commands are loaded and tried.
class Project : public Workspace {
protected:
  static CommandSource load(const CommandOptions &options) {
    llvm::Expected<CommandSource> source = CommandSource::load(options);
    if (!source)
      throw std::runtime_error(llvm::toString(source.takeError()));
    return *source;
  }

  static std::string refusal(const CommandOptions &options) {
    return llvm::toString(CommandSource::load(options).takeError());
  }

  CommandOptions withFlags(Words flags) const {
    return {.paths = {path()}, .flags = std::move(flags), .hasFlagSeparator = true};
  }

  /// What Clang says about a file: nothing if it parses.
  std::string parse(const CommandSource &source, const CompileCommand &command,
                    const std::string &architecture) const {
    Words arguments = parseArguments(command, {architecture}, source.toolchain());
    arguments.front() = FENCELINT_LLVM_BIN_DIR "/clang++";
    return complaint(run(arguments));
  }

  /// What the command's compiler says when it builds a cubin: nothing if that works.
  std::string build(const CompileCommand &command) const {
    Words arguments = {command.compiler};
    llvm::append_range(arguments, command.buildFlags);
    llvm::append_values(arguments, "-cubin", "-arch=sm_90", command.file, "-o", path("out.cubin"));
    return complaint(run(arguments));
  }

private:
  static std::string complaint(const ProcessResult &result) {
    return result.status == 0 ? "" : "failed: " + result.out + result.err;
  }
};

} // namespace fencelint::test
