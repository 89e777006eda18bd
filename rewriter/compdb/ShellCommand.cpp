#include "rewriter/compdb/ShellCommand.h"

#include "rewriter/compdb/CommandLine.h"
#include "rewriter/compdb/Compilers.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

using Words = llvm::ArrayRef<std::string>;
using llvm::StringRef;
using llvm::sys::path::filename;

/// The script of a step such as `bash -eu -c SCRIPT`.
std::optional<StringRef> scriptOf(Words step) {
  if (!llvm::is_contained({"sh", "ash", "bash", "dash", "ksh", "zsh"}, filename(step.front())))
    return std::nullopt;
  step = step.drop_until([](StringRef word) {
    return word.starts_with("-") && !word.starts_with("--") && word.contains('c');
  });
  step = step.drop_while([](StringRef word) { return word.starts_with("-"); });
  return step.empty() ? std::nullopt : std::optional<StringRef>(step.front());
}

class Shell {
public:
  Shell(StringRef directory, StringRef file) : file(absolutePath(file, directory)) {
    states.push_back({directory.str()});
  }

  void run(StringRef script) { run(splitShellWords(script, &expanded)); }

  void run(Words command) {
    for (unsigned subshells = 0; !command.empty();) {
      std::vector<std::string> step = command.take_until(
          [](StringRef word) { return llvm::is_contained({"&&", "||", "|", ";"}, word); });
      command = command.drop_front(std::min(step.size() + 1, command.size()));
      for (; !step.empty() && step.front().starts_with('('); ++subshells) {
        states.push_back(states.back());
        step.front().erase(0, 1);
      }
      size_t outer = states.size();
      for (; !step.empty() && step.back().ends_with(')') && subshells > 0; --subshells, --outer)
        step.back().pop_back();
      std::erase(step, "");
      if (!step.empty())
        runStep(step);
      states.resize(outer);
    }
  }

  std::vector<DatabaseEntry> result() {
    if (compilations.empty() && first)
      return {std::move(*first)};
    return std::move(compilations);
  }

private:
  struct State {
    std::string folder;
    std::map<std::string, std::string> values;
    std::set<std::string> exported;
    std::string unexpanded; ///< A word that decides the folder or nvcc's flags.
  };

  bool needsShell(StringRef word) const {
    if (word.contains("$ORIGIN") || word.contains("${ORIGIN}") ||
        absolutePath(word, states.back().folder) == file)
      return false;
    StringRef value = word.starts_with("-I") ? word.drop_front(2) : word;
    return expanded.contains(word.str()) || value.starts_with("$") || value.starts_with("`");
  }

  void assign(Words words, bool exports, State &state) const {
    for (StringRef word : words) {
      auto [name, value] = word.split('=');
      if (word.contains('='))
        state.values[name.str()] = value;
      if (exports)
        state.exported.insert(name.str());
      if (name.starts_with("NVCC_") && needsShell(word))
        state.unexpanded = word;
    }
  }

  void runStep(Words step) {
    State &state = states.back();
    Words words = withoutLaunchers(step);
    if (step.front() == "export" || words.empty())
      return assign(step, /*exports=*/step.front() == "export", state);
    if (llvm::is_contained({"cd", "pushd"}, step.front()) && step.size() > 1) {
      if (needsShell(step[1]))
        state.unexpanded = step[1];
      state.folder = absolutePath(step[1], state.folder);
      return;
    }
    State own = state;
    assign(step.drop_back(words.size()), /*exports=*/true, own);
    if (std::optional<StringRef> script = scriptOf(words)) {
      size_t outer = states.size();
      states.push_back(std::move(own));
      run(*script);
      return states.resize(outer);
    }
    addEntry(words, own);
  }

  void addEntry(Words words, const State &state) {
    DatabaseEntry entry{state.folder, file, words, {}, state.unexpanded};
    for (const auto &[name, value] : state.values)
      if (state.exported.contains(name))
        entry.variables[name] = value;
    for (StringRef word : llvm::reverse(words.drop_front()))
      if (needsShell(word))
        entry.unexpanded = word;
    if (!isCompilation(entry)) {
      first = first.value_or(entry);
    } else if (llvm::any_of(words,
                            [&](StringRef word) { return word.ends_with(filename(file)); })) {
      compilations.push_back(std::move(entry));
    } else if (!first || !isCompilation(*first)) {
      first = std::move(entry);
    }
  }

  std::string file;
  std::vector<State> states; ///< Of this shell, and then of each subshell that is open.
  std::set<std::string> expanded;
  std::vector<DatabaseEntry> compilations;
  std::optional<DatabaseEntry> first;
};

} // namespace

std::vector<DatabaseEntry> entriesFor(StringRef directory, StringRef file, Words arguments) {
  Shell shell(directory, file);
  shell.run(arguments);
  return shell.result();
}

std::vector<DatabaseEntry> entriesForScript(StringRef directory, StringRef file, StringRef script) {
  Shell shell(directory, file);
  shell.run(script);
  return shell.result();
}

} // namespace fencelint
