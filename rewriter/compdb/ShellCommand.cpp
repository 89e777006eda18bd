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

/// Whether a word is only for the linker, or names an output.
bool leavesParseAlone(StringRef before, StringRef word) {
  return word.starts_with("-L") || word.starts_with("-Wl,") || word.starts_with("-Xlinker") ||
         llvm::is_contained({"-o", "-L", "-MF", "-MT", "-Xlinker"}, before);
}

bool onlyPreprocesses(Words words) {
  return llvm::any_of(words, [](StringRef word) {
    return llvm::is_contained({"-E", "-M", "-MM", "--preprocess", "--generate-dependencies"}, word);
  });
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
    return steps.empty() ? std::vector<DatabaseEntry>() : std::move(steps.rbegin()->second);
  }

private:
  enum class Fit { RunsProgram, RunsCompiler, Preprocesses, Compiles };

  struct State {
    std::string folder;
    std::vector<std::string> pushedFolders;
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
    if (step.front() == "popd" && !state.pushedFolders.empty()) {
      state.folder = state.pushedFolders.back();
      return state.pushedFolders.pop_back();
    }
    if (llvm::is_contained({"cd", "pushd"}, step.front()) && step.size() > 1) {
      if (step.front() == "pushd")
        state.pushedFolders.push_back(state.folder);
      if (needsShell(step[1]))
        state.unexpanded = step[1];
      state.folder = absolutePath(step[1], state.folder);
      return;
    }
    State own = state;
    assign(step.drop_back(words.size()), /*exports=*/true, own);
    if (!runScriptsIn(words, own))
      addEntry(words, own);
  }

  /// Follows what a program such as `sh -c` or `eval` is given to run. False if none of it
  /// compiles.
  bool runScriptsIn(Words words, State &state) {
    if (mayBeCompiler(words.front()) ||
        llvm::is_contained({"echo", "printf"}, filename(words.front())))
      return false;
    bool compiles = false;
    size_t outer = states.size();
    for (const std::string &word : words.drop_front()) {
      if (word.find_first_of(" \t\n") == std::string::npos || word.starts_with('-') ||
          absolutePath(word, state.folder) == file)
        continue;
      Fit earlier = std::exchange(best, Fit::RunsProgram);
      states.push_back(state);
      run(StringRef(word));
      states.resize(outer);
      compiles |= best > Fit::RunsCompiler;
      // nvcc gets its file from elsewhere, and so perhaps some of its flags too.
      if (best == Fit::RunsCompiler && StringRef(word).contains("nvcc"))
        state.unexpanded = word;
      best = std::max(best, earlier);
    }
    return compiles;
  }

  void addEntry(Words words, const State &state) {
    DatabaseEntry entry{state.folder, file, words, {}, state.unexpanded};
    for (const auto &[name, value] : state.values)
      if (state.exported.contains(name))
        entry.variables[name] = value;
    for (auto [before, word] : llvm::zip(words, words.drop_front()))
      if (entry.unexpanded.empty() && needsShell(word) && !leavesParseAlone(before, word))
        entry.unexpanded = word;
    bool namesFile =
        llvm::any_of(words, [&](StringRef word) { return filename(word) == filename(file); });
    Fit fit = !isCompilation(entry)     ? Fit::RunsProgram
              : !namesFile              ? Fit::RunsCompiler
              : onlyPreprocesses(words) ? Fit::Preprocesses
                                        : Fit::Compiles;
    best = std::max(best, fit);
    if (fit == Fit::Compiles || !steps.contains(fit))
      steps[fit].push_back(std::move(entry));
  }

  std::string file;
  std::vector<State> states; ///< Of this shell, and then of each subshell that is open.
  std::set<std::string> expanded;
  std::map<Fit, std::vector<DatabaseEntry>> steps;
  Fit best = Fit::RunsProgram; ///< Of the steps of the script that is being run.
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
