#pragma once

#include "test/ordering/Warnings.h"

#include "llvm/Support/JSON.h"

namespace fencelint::test {

/// What the editor shows for one version of a file.
struct Shown {
  std::vector<Warning> findings; ///< Ours, sorted.
  Words others;                  ///< All else, each as `code: message`.
  /// For each check, the whole text after each of its quick fixes alone.
  std::map<std::string, Words> fixed;

  Words checks() const;
};

/// A running fencelint-clangd, and an editor's side of the conversation.
class LanguageServer {
public:
  explicit LanguageServer(std::string folder);
  LanguageServer(const LanguageServer &) = delete;
  ~LanguageServer();

  /// Opens or changes a file of the folder, without saving it, and waits for its diagnostics.
  Shown show(const std::string &name, const std::string &text);

private:
  void send(llvm::json::Object message);
  void notify(llvm::StringRef method, llvm::json::Object parameters);
  llvm::json::Object receive();

  std::string folder;
  std::map<std::string, int> versions;
  pid_t process = 0;
  int socket = -1;
  FILE *replies = nullptr;
};

} // namespace fencelint::test
