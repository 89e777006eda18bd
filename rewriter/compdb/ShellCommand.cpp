#include "rewriter/compdb/ShellCommand.h"

#include "rewriter/compdb/CommandLine.h"
#include "rewriter/compdb/Compilers.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

using Words = llvm::ArrayRef<std::string>;
using llvm::StringRef;
using llvm::sys::path::filename;

constexpr StringRef compilerVariables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN",
                                           "CPATH", "CPLUS_INCLUDE_PATH"};

/// Whether a word is only for the linker, or names an output.
bool leavesParseAlone(StringRef before, StringRef word) {
  return word.starts_with("-L") || word.starts_with("-Wl,") || word.starts_with("-Xlinker") ||
         word.ltrim("12&").starts_with('>') || before.ends_with('>') ||
         llvm::is_contained({"-o", "-L", "-MF", "-MT", "-Xlinker"}, before);
}

bool onlyPrints(Words words) {
  return !words.empty() && llvm::is_contained({"echo", "printf"}, filename(words.front()));
}

bool onlyPreprocesses(Words words) {
  return llvm::any_of(words, [](StringRef word) {
    return llvm::is_contained({"-E", "-M", "-MM", "--preprocess", "--generate-dependencies"}, word);
  });
}

/// Whether a step changes the shell that runs it, in a way that is not followed.
bool changesShell(Words step) {
  if (step.front() == "set")
    return llvm::any_of(step.drop_front(), [](StringRef word) {
      return word == "allexport" || (word.starts_with('-') && (word.contains('a') || word == "--"));
    });
  return llvm::is_contained({".", "source", "declare", "typeset", "readonly", "read", "alias",
                             "shift", "function", "case", "eval", "builtin"},
                            step.front()) ||
         StringRef(step.front()).contains("()") || (step.size() > 1 && step[1] == "()");
}

/// A program cannot change the shell that runs it, so only the shell's own words matter. Those that
/// are not followed are held against each later step.
class Shell {
public:
  Shell(StringRef directory, StringRef file) : file(absolutePath(file, directory)) {
    states.push_back({directory.str()});
  }

  void run(StringRef script) { run(splitShellWords(script, &expanded)); }

  void run(Words command) {
    unsigned subshells = 0;
    unsigned conditions = 0;
    bool followsTest = false;
    for (StringRef joint; !command.empty();) {
      std::vector<std::string> step = command.take_until(
          [](StringRef word) { return llvm::is_contained({"&&", "||", "|", ";"}, word); });
      followsTest &= joint == "&&";
      bool isOptional = joint == "||" || followsTest;
      joint = step.size() < command.size() ? StringRef(command[step.size()]) : "";
      command = command.drop_front(std::min(step.size() + 1, command.size()));
      while (!step.empty()) {
        std::string &first = step.front();
        bool opens = llvm::is_contained({"if", "for", "while", "until"}, first) ||
                     (first == "{" && (isOptional || conditions > 0));
        if (first.starts_with('(')) {
          states.push_back(states.back());
          first.erase(0, 1);
          ++subshells;
        } else if (opens ||
                   llvm::is_contained({"", "{", "!", "then", "elif", "else", "do"}, first)) {
          conditions += opens;
          step.erase(step.begin());
        } else {
          conditions -= conditions > 0 && llvm::is_contained({"fi", "done", "}"}, first);
          break;
        }
      }
      size_t outer = states.size();
      for (; !step.empty() && step.back().ends_with(')') && subshells > 0; --subshells, --outer)
        step.back().pop_back();
      std::erase(step, "");
      step = withArguments(step);
      followsTest |= !step.empty() && llvm::is_contained({"test", "[", "[["}, step.front());
      if (!step.empty())
        runStep(step, /*mayBeSkipped=*/isOptional || conditions > 0);
      states.resize(outer);
    }
  }

  std::vector<DatabaseEntry> result() {
    if (steps.empty())
      return {};
    auto &[fit, entries] = *steps.rbegin();
    // Some other step may do the compiling, with flags that cannot be told.
    if (fit == Fit::Preprocesses && !otherUser.empty())
      entries.front().unfollowed = otherUser;
    llvm::append_range(entries, forOtherFiles);
    return std::move(entries);
  }

private:
  enum class Fit { RunsProgram, RunsCompiler, Preprocesses, Compiles };

  struct State {
    std::string folder;
    std::vector<std::string> pushedFolders;
    std::map<std::string, std::string> values;
    std::set<std::string> exported;
    std::vector<std::string> arguments; ///< Of the script, from `$0` on.
    std::string unfollowed;             ///< A word that may decide the folder or the flags.

    bool operator==(const State &) const = default;
  };

  std::vector<std::string> withArguments(Words step) const {
    Words arguments = states.back().arguments;
    std::vector<std::string> words;
    for (const std::string &word : step) {
      StringRef name = expanded.contains(word) ? StringRef(word).trim("${}") : "";
      if (unsigned index = 0; !name.getAsInteger(10, index) && index < arguments.size() &&
                              !StringRef(arguments[index]).contains(' '))
        words.push_back(arguments[index]);
      else if (name == "@" && !arguments.empty())
        llvm::append_range(words, arguments.drop_front());
      else
        words.push_back(word);
    }
    return words;
  }

  bool needsShell(StringRef word) const {
    if (word.contains("$ORIGIN") || word.contains("${ORIGIN}") ||
        absolutePath(word, states.back().folder) == file)
      return false;
    StringRef value = word.starts_with("-I") ? word.drop_front(2) : word;
    return expanded.contains(word.str()) || value.starts_with("$") || value.starts_with("`");
  }

  /// A search path may extend what the command has set before.
  static std::string withOwnValue(StringRef name, StringRef value, const State &state) {
    auto earlier = state.values.find(name.str());
    if (earlier == state.values.end())
      return value.str();
    return llvm::join(llvm::map_range(llvm::split(value, ':'),
                                      [&](StringRef part) {
                                        return part.starts_with('$') && part.trim("${}") == name
                                                   ? StringRef(earlier->second)
                                                   : part;
                                      }),
                      ":");
  }

  /// Only the variables that a compiler reads are kept.
  void assign(StringRef word, bool exports, State &state) const {
    auto [name, value] = word.split('=');
    if (name.consume_back("+") && llvm::is_contained(compilerVariables, name))
      state.unfollowed = word;
    if (!llvm::is_contained(compilerVariables, name)) {
      if (exports && !word.contains('=') && needsShell(word))
        state.unfollowed = word;
      return;
    }
    if (word.contains('='))
      state.values[name.str()] = withOwnValue(name, value, state);
    if (exports)
      state.exported.insert(name.str());
    // A search path that only extends itself loses nothing of the command's own.
    auto isUnknown = [&](StringRef part) { return part.contains('$') && part.trim("${}") != name; };
    if (needsShell(word) && (name.starts_with("NVCC_") || value.contains('`') ||
                             llvm::any_of(llvm::split(value, ':'), isUnknown)))
      state.unfollowed = word;
  }

  void changeFolder(StringRef folder, State &state) const {
    if (needsShell(folder) || folder.starts_with('-') || folder.starts_with('~'))
      state.unfollowed = folder;
    else
      state.folder = absolutePath(folder, state.folder);
  }

  /// False if the step is a program's.
  bool runBuiltin(Words step, State &state) const {
    StringRef name = step.front();
    if (name == "export" || llvm::all_of(step, isAssignment)) {
      for (StringRef word : step)
        assign(word, /*exports=*/name == "export", state);
    } else if (name == "unset") {
      for (const std::string &word : step.drop_front())
        assign(word + "=", /*exports=*/true, state);
    } else if (name == "popd" && !state.pushedFolders.empty()) {
      state.folder = state.pushedFolders.back();
      state.pushedFolders.pop_back();
    } else if ((name == "cd" || name == "pushd") && step.size() > 1) {
      if (name == "pushd")
        state.pushedFolders.push_back(state.folder);
      changeFolder(step[1], state);
    } else {
      return false;
    }
    return true;
  }

  /// What `env`, `cmake -E` and their like do for the program that follows them.
  void runLaunchers(Words launchers, State &state) const {
    bool isEnv = false;
    for (StringRef before; StringRef word : launchers) {
      isEnv |= filename(word) == "env";
      if (filename(word) == "xargs" || (isEnv && (word.starts_with("-S") || word == "--modify")))
        state.unfollowed = word;
      else if (before == "chdir" || (isEnv && before == "-C") || word.consume_front("--chdir="))
        changeFolder(word, state);
      else if (isEnv && (before == "-u" || word.consume_front("--unset=")))
        assign(word.str() + "=", /*exports=*/true, state);
      else if (isEnv && llvm::is_contained({"-", "-i", "--ignore-environment"}, word))
        for (StringRef name : compilerVariables)
          assign(name.str() + "=", /*exports=*/true, state);
      else if (isAssignment(word) || isEnv)
        assign(word, /*exports=*/true, state);
      before = word;
    }
  }

  void runStep(Words step, bool mayBeSkipped) {
    State own = states.back();
    if (runBuiltin(step, states.back())) {
      if (mayBeSkipped && states.back() != own)
        states.back().unfollowed = step.front();
      return;
    }
    Words words = withoutLaunchers(step);
    if (!runScriptsIn(step, words, own) && !words.empty()) {
      runLaunchers(step.drop_back(words.size()), own);
      addEntry(words, own);
    }
    if (changesShell(step))
      states.back().unfollowed = step.front();
  }

  /// Follows what a program such as `sh -c` or `eval` is given to run. False if none of it
  /// compiles.
  bool runScriptsIn(Words step, Words program, State &state) {
    if (onlyPrints(program))
      return false;
    size_t last = step.size();
    if (!program.empty() && mayBeCompiler(program.front()))
      last -= program.size();
    bool compiles = false;
    for (size_t at = 1; at < last; ++at) {
      StringRef word = step[at];
      if (word.find_first_of(" \t\n") == StringRef::npos || word.starts_with('-') ||
          (isAssignment(word) && !StringRef(step[at - 1]).ends_with('c')) ||
          absolutePath(word, state.folder) == file)
        continue;
      Fit earlier = std::exchange(best, Fit::RunsProgram);
      size_t outer = states.size();
      states.push_back(state);
      runLaunchers(step.take_front(at), states.back());
      // `eval` joins its words into one script, and a shell hands the others to the first.
      if (step.front() == "eval") {
        run(StringRef(llvm::join(step.drop_front(), " ")));
        last = at;
      } else {
        states.back().arguments = step.drop_front(at + 1);
        run(word);
      }
      states.resize(outer);
      compiles |= best > Fit::RunsCompiler;
      // nvcc gets its file from elsewhere, and so perhaps some of its flags too.
      if (best == Fit::RunsCompiler && word.contains("nvcc"))
        state.unfollowed = word;
      best = std::max(best, earlier);
    }
    return compiles;
  }

  /// An entry names one file, and `ninja -t compdb` takes a step's first input for that.
  void addOtherFiles(const DatabaseEntry &entry) {
    for (auto [before, word] : llvm::zip(entry.words, llvm::drop_begin(entry.words))) {
      if (!word.ends_with(".cu") || word.starts_with('-') || leavesParseAlone(before, word) ||
          before.ends_with("-include") || onlyPreprocesses(entry.words))
        continue;
      DatabaseEntry other = entry;
      other.file = absolutePath(word, entry.directory);
      if (isCompilation(other) && realPath(other.file) != realPath(file) &&
          llvm::sys::fs::exists(other.file))
        forOtherFiles.push_back(std::move(other));
    }
  }

  void addEntry(Words words, const State &state) {
    DatabaseEntry entry{state.folder, file, words, {}, state.unfollowed};
    for (const auto &[name, value] : state.values)
      if (state.exported.contains(name))
        entry.variables[name] = value;
    // A variable in the compiler's place may hold flags too.
    if (needsShell(words.front()) && !mayBeCompiler(words.front()))
      entry.unfollowed = words.front();
    for (auto [before, word] : llvm::zip(words, words.drop_front()))
      if (entry.unfollowed.empty() && needsShell(word) && !leavesParseAlone(before, word))
        entry.unfollowed = word;
    bool namesFile =
        llvm::any_of(words, [&](StringRef word) { return filename(word) == filename(file); });
    Fit fit = !isCompilation(entry)     ? Fit::RunsProgram
              : !namesFile              ? Fit::RunsCompiler
              : onlyPreprocesses(words) ? Fit::Preprocesses
                                        : Fit::Compiles;
    if (fit == Fit::RunsCompiler || (fit == Fit::RunsProgram && namesFile && !onlyPrints(words)))
      otherUser = words.front();
    addOtherFiles(entry);
    best = std::max(best, fit);
    if (fit == Fit::Compiles || !steps.contains(fit))
      steps[fit].push_back(std::move(entry));
  }

  std::string file;
  std::vector<State> states; ///< Of this shell, and then of each subshell that is open.
  std::set<std::string> expanded;
  std::map<Fit, std::vector<DatabaseEntry>> steps;
  std::vector<DatabaseEntry> forOtherFiles;
  std::string otherUser;       ///< A program that may compile the file, though not in sight.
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
