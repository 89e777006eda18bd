#include "test/editor/LanguageServer.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fencelint::test {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

/// Only so that a hung server fails the test.
constexpr timeval patience{.tv_sec = 300};

int64_t coordinate(const Object &ranged, llvm::StringRef end, llvm::StringRef axis) {
  return *ranged.getObject("range")->getObject(end)->getInteger(axis);
}

size_t offsetOf(llvm::StringRef text, const Object &edit, llvm::StringRef end) {
  size_t offset = 0;
  for (int64_t line = coordinate(edit, end, "line"); line > 0; --line)
    offset = text.find('\n', offset) + 1;
  return offset + coordinate(edit, end, "character");
}

std::string applied(const std::string &text, const Array &edits) {
  std::multimap<size_t, const Object *> byOffset;
  for (const Value &edit : edits)
    byOffset.emplace(offsetOf(text, *edit.getAsObject(), "start"), edit.getAsObject());
  std::string result = text;
  for (const auto &[start, edit] : llvm::reverse(byOffset))
    result.replace(start, offsetOf(text, *edit, "end") - start, *edit->getString("newText"));
  return result;
}

/// clangd capitalises a message, and says in it whether there is a fix.
std::string messageOf(const Object &diagnostic) {
  llvm::StringRef message = *diagnostic.getString("message");
  message.consume_back(" (fix available)");
  return message.take_front().lower() + message.drop_front().str();
}

Warning warningOf(const std::string &name, llvm::StringRef check, const Object &diagnostic) {
  Warning warning{llvm::sys::path::filename(name).str(),
                  static_cast<unsigned>(coordinate(diagnostic, "start", "line") + 1), check.str(),
                  messageOf(diagnostic)};
  for (const Value &note : *diagnostic.getArray("relatedInformation")) {
    const Object &place = *note.getAsObject()->getObject("location");
    warning.notes.push_back(
        llvm::formatv("{0}:{1}: {2}", llvm::sys::path::filename(*place.getString("uri")),
                      coordinate(place, "start", "line") + 1, messageOf(*note.getAsObject())));
  }
  llvm::sort(warning.notes);
  return warning;
}

Shown interpret(const std::string &name, const std::string &text, const Array &diagnostics) {
  Shown shown;
  for (const Value &value : diagnostics) {
    const Object &diagnostic = *value.getAsObject();
    llvm::StringRef code = diagnostic.getString("code").value_or("");
    if (!code.consume_front("fencelint-")) {
      shown.others.push_back(code.str() + ": " + messageOf(diagnostic));
      continue;
    }
    shown.findings.push_back(warningOf(name, code, diagnostic));
    if (const Array *actions = diagnostic.getArray("codeActions"))
      for (const Value &action : *actions)
        for (const auto &change : *action.getAsObject()->getObject("edit")->getObject("changes"))
          shown.fixed[code.str()].push_back(applied(text, *change.second.getAsArray()));
  }
  llvm::sort(shown.findings);
  return shown;
}

} // namespace

Words Shown::checks() const {
  Words names;
  for (const Warning &finding : findings)
    names.push_back(finding.check);
  return names;
}

LanguageServer::LanguageServer(std::string folder) : folder(std::move(folder)) {
  int ends[2];
  EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  std::string noUserConfig = "XDG_CONFIG_HOME=" + this->folder;
  std::string program = FENCELINT_BINARY_DIR "/bin/fencelint-clangd";
  const char *arguments[] = {"env",         noUserConfig.c_str(),       program.c_str(),
                             "--log=error", "--background-index=false", "--pch-storage=memory",
                             nullptr};
  EXPECT_EQ(
      posix_spawnp(&process, "env", &actions, nullptr, const_cast<char **>(arguments), environ), 0);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  socket = ends[0];
  setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  replies = fdopen(socket, "r");

  Object abilities{{"relatedInformation", true}, {"codeActionsInline", true}};
  send(Object{
      {"id", 0},
      {"method", "initialize"},
      {"params",
       Object{{"capabilities",
               Object{{"textDocument", Object{{"publishDiagnostics", std::move(abilities)}}}}}}}});
  receive();
}

LanguageServer::~LanguageServer() {
  // An orderly exit would wait for the index. The server has no files to clean up.
  if (process > 0 && kill(process, SIGKILL) == 0)
    waitpid(process, nullptr, 0);
  fclose(replies);
}

Shown LanguageServer::show(const std::string &name, const std::string &text) {
  int version = ++versions[name];
  Object document{{"uri", "file://" + absolutePath(name, folder)}, {"version", version}};
  if (version == 1) {
    document["languageId"] = "cuda";
    document["text"] = text;
    notify("textDocument/didOpen", Object{{"textDocument", std::move(document)}});
  } else {
    notify("textDocument/didChange", Object{{"textDocument", std::move(document)},
                                            {"contentChanges", Array{Object{{"text", text}}}},
                                            {"wantDiagnostics", true}});
  }
  for (Object message; !(message = receive()).empty();) {
    const Object *published = message.getObject("params");
    if (message.getString("method") == "textDocument/publishDiagnostics" &&
        published->getString("uri")->ends_with("/" + name) &&
        published->getInteger("version") == version)
      return interpret(name, text, *published->getArray("diagnostics"));
  }
  ADD_FAILURE() << "the server published nothing for " << name;
  return {};
}

void LanguageServer::send(Object message) {
  message["jsonrpc"] = "2.0";
  std::string body = llvm::formatv("{0}", Value(std::move(message)));
  std::string bytes = llvm::formatv("Content-Length: {0}\r\n\r\n{1}", body.size(), body);
  EXPECT_EQ(::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL), std::ssize(bytes));
}

void LanguageServer::notify(llvm::StringRef method, Object parameters) {
  send(Object{{"method", method}, {"params", std::move(parameters)}});
}

/// Empty once the server has ended.
Object LanguageServer::receive() {
  size_t size = 0;
  for (char line[64]; fgets(line, sizeof line, replies) && line[0] != '\r';)
    llvm::StringRef(line).split(':').second.trim().getAsInteger(10, size);
  std::string body(size, ' ');
  if (size == 0 || fread(body.data(), 1, size, replies) != size)
    return {};
  return *llvm::cantFail(llvm::json::parse(body)).getAsObject();
}

} // namespace fencelint::test
