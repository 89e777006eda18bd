#include "rewriter/compdb/CommandLine.h"

#include "checks/core/ByteOrderMark.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

namespace fencelint {

namespace {

llvm::StringRef jointAt(llvm::StringRef text) {
  for (llvm::StringRef joint : {"&&", "||", "|", ";"})
    if (text.starts_with(joint))
      return joint;
  return "";
}

/// After a joint, a line break only continues the list.
bool endsStep(char next, llvm::ArrayRef<std::string> words) {
  return next == '\n' && !words.empty() && jointAt(words.back()).empty();
}

bool togglesQuote(char next, char &quote) {
  if (quote ? next != quote : next != '"' && next != '\'')
    return false;
  quote = quote ? '\0' : next;
  return true;
}

bool startsEscape(llvm::StringRef text, char quote) {
  return text.size() > 1 && text.front() == '\\' &&
         (!quote || (quote == '"' && llvm::StringRef("$`\"\\").contains(text[1])));
}

bool startsExpansion(llvm::StringRef text) {
  return text.starts_with("`") ||
         (text.consume_front("$") && !text.empty() &&
          (llvm::isAlnum(text[0]) || llvm::StringRef("_({@*<").contains(text[0])));
}

} // namespace

bool isAssignment(llvm::StringRef word) {
  return word
      .drop_while([](char next) { return llvm::isAlnum(next) || next == '_' || next == '+'; })
      .starts_with('=');
}

bool mayBeCompiler(llvm::StringRef program) {
  llvm::StringRef name = llvm::sys::path::filename(program);
  return name.contains("cc") || name.contains("++") || name.contains("clang") ||
         name.starts_with("crosstool");
}

// LLVM's tokenizers take a backslash for an escape even in single quotes.
std::vector<std::string> splitShellWords(llvm::StringRef text, std::set<std::string> *expanded) {
  std::vector<std::string> words;
  std::set<size_t> expanding;
  bool inWord = false;
  char quote = 0;
  for (; !text.empty(); text = text.drop_front()) {
    char next = text.front();
    if (quote != '\'' && text.starts_with("\\\n")) {
      text = text.drop_front();
      continue;
    }
    if (llvm::StringRef joint = jointAt(text); !quote && (llvm::isSpace(next) || !joint.empty())) {
      if (!joint.empty()) {
        words.push_back(joint.str());
        text = text.drop_front(joint.size() - 1);
      } else if (expanded && endsStep(next, words)) {
        words.emplace_back(";");
      }
      inWord = false;
      continue;
    }
    if (next == '#' && !inWord && expanded) {
      text = text.drop_front(text.split('\n').first.size() - 1);
      continue;
    }
    if (!std::exchange(inWord, true))
      words.emplace_back();
    if (togglesQuote(next, quote))
      continue;
    if (expanded && quote != '\'' && startsExpansion(text))
      expanding.insert(words.size() - 1);
    if (startsEscape(text, quote))
      text = text.drop_front();
    words.back() += text.front();
  }
  for (size_t index : expanding)
    expanded->insert(words[index]);
  return words;
}

llvm::Expected<std::vector<std::string>> readWords(llvm::StringRef path) {
  llvm::Expected<std::string> text = readFile(path);
  if (!text)
    return text.takeError();
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(withoutByteOrderMark(*text), saver, words);
  return std::vector<std::string>(words.begin(), words.end());
}

llvm::ArrayRef<std::string> withoutLaunchers(llvm::ArrayRef<std::string> command) {
  while (!command.empty()) {
    llvm::StringRef word = command.front();
    llvm::StringRef name = llvm::sys::path::filename(word);
    // Kokkos's launcher takes the compiler to use and the one to replace, then the command.
    if (name == "kokkos_launch_compiler" && command.size() > 3)
      return command.drop_front();

    if (name == "ctest" && llvm::is_contained(command, "--")) {
      command = command.drop_until([](llvm::StringRef next) { return next == "--"; });
      continue;
    }
    bool isLauncher = llvm::is_contained({"ccache", "sccache", "buildcache", "distcc", "icecc",
                                          "env", "cmake", "time", "nice", "exec"},
                                         name);
    if (!isLauncher && !isAssignment(word) && !word.starts_with("-"))
      break;
    command = command.drop_front(word == "-u" && command.size() > 1 ? 2 : 1);
  }
  // Whatever else stands before nvcc, such as `timeout 60` or a script, launches it.
  llvm::ArrayRef<std::string> fromNvcc = command.drop_until([](llvm::StringRef word) {
    return !word.starts_with("-") && !word.contains('=') &&
           llvm::sys::path::filename(word) == "nvcc";
  });
  // After a compiler's flags, it is the value of one.
  bool isValue = fromNvcc.size() > 1 && mayBeCompiler(command.front()) &&
                 llvm::any_of(command.drop_back(fromNvcc.size()),
                              [](llvm::StringRef word) { return word.starts_with("-"); });
  return fromNvcc.size() > 1 && !isValue ? fromNvcc : command;
}

} // namespace fencelint
