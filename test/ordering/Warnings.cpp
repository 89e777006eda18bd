#include "test/ordering/Warnings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <set>

namespace fencelint::test {

std::ostream &operator<<(std::ostream &out, const Warning &warning) {
  return out << warning.file << ':' << warning.line << ": " << warning.message << " ["
             << warning.check << "] " << llvm::join(warning.notes, "; ");
}

std::vector<Warning> parseWarnings(llvm::StringRef output) {
  llvm::Regex diagnostic("([^/:]+):([0-9]+):[0-9]+: (warning|note): (.*)$");
  std::vector<Warning> warnings;
  for (llvm::StringRef line : llvm::split(output, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!diagnostic.match(line, &parts))
      continue;
    auto [message, check] = parts[4].rsplit(" [fencelint-");
    if (parts[3] == "warning")
      warnings.push_back({parts[1].str(), static_cast<unsigned>(std::stoul(parts[2].str())),
                          check.rtrim(']').str(), message.str()});
    else if (!warnings.empty())
      warnings.back().notes.push_back(llvm::formatv("{0}:{1}: {2}", parts[1], parts[2], message));
  }
  for (Warning &warning : warnings)
    llvm::sort(warning.notes);
  llvm::sort(warnings);
  return warnings;
}

Texts readFixtures(const std::string &folder, llvm::StringRef suffix) {
  Texts texts;
  std::error_code failure;
  for (llvm::sys::fs::directory_iterator
           entry(FENCELINT_SOURCE_DIR "/test/fixtures/" + folder, failure),
       end;
       !failure && entry != end; entry.increment(failure))
    if (llvm::StringRef(entry->path()).ends_with(suffix))
      texts[llvm::sys::path::filename(entry->path()).str()] =
          llvm::cantFail(readFile(entry->path()));
  return texts;
}

void Ordering::writeAll(const Texts &texts, const std::string &folder) const {
  for (const auto &[name, text] : texts)
    write(absolutePath(name, path(folder)), text);
}

std::vector<Warning> Ordering::warnings(Words arguments) const {
  arguments.insert(arguments.begin(), {"check", "-j1", orderingOnly});
  ProcessResult result = fencelint(arguments);
  std::vector<Warning> found = parseWarnings(result.out);
  bool gaveUp = llvm::any_of(found, [](const Warning &one) { return one.check == "not-analysed"; });
  EXPECT_EQ(result.status, gaveUp ? 2 : found.empty() ? 0 : 1) << result.err;
  EXPECT_THAT(result.err, testing::Not(testing::HasSubstr("error: ")));
  return found;
}

void Ordering::expectMarkedFaults(const Texts &texts, Words arguments) const {
  std::map<std::string, std::multiset<std::string>> marked;
  for (const auto &[name, text] : texts) {
    unsigned number = 0;
    for (llvm::StringRef line : llvm::split(text, '\n')) {
      llvm::SmallVector<llvm::StringRef> checks;
      llvm::SplitString(line.split("// fault: ").second, checks);
      ++number;
      for (llvm::StringRef check : checks)
        marked[llvm::formatv("{0}:{1}", name, number)].insert(check.str());
    }
  }
  writeAll(texts);
  for (const Warning &warning : warnings(std::move(arguments)))
    if (marked[llvm::formatv("{0}:{1}", warning.file, warning.line)].extract(warning.check).empty())
      ADD_FAILURE() << "unexpected: " << warning;
  for (const auto &[line, missed] : marked)
    EXPECT_THAT(missed, testing::IsEmpty()) << "missed at " << line;
}

ProcessResult Ordering::tidy(const Words &arguments) const {
  EXPECT_EQ(fencelint({"export-commands", "-o", "tidy"}).status, 0);
  std::string plugin = FENCELINT_BINARY_DIR "/lib/fencelint-tidy.so";
  std::string program = FENCELINT_LLVM_BIN_DIR "/clang-tidy";
  Words command = {program, "-load=" + plugin, "--header-filter=.*", "-p=tidy"};
  llvm::append_range(command, arguments);
  return run(command);
}

void Ordering::expectToCompile(const Words &files, const std::string &standard) const {
  std::string includes;
  std::string unit;
  for (auto [index, file] : llvm::enumerate(files)) {
    std::string text = read(file);
    for (llvm::StringRef line : llvm::split(text, '\n'))
      if (line.starts_with("#include <"))
        includes += line.str() + "\n";
    // Another file's include would hide the lack of one.
    if (llvm::StringRef(text).contains("scoped::")) {
      EXPECT_THAT(text, testing::HasSubstr("#include <scoped/atomic.h>")) << file;
    }
    // C linkage would join the names that the namespaces keep apart.
    unit += llvm::formatv("namespace file{0} {{\n#line 1 \"{1}\"\n{2}\n}\n", index, file,
                          llvm::join(llvm::split(text, "extern \"C\""), "extern \"C++\""));
  }
  std::string library = FENCELINT_SOURCE_DIR "/lib/include";
  write("all.unit", includes + unit);
  ProcessResult result = run({FENCELINT_NVCC, "-x", "cu", "-ptx", "-arch=sm_80", "-std=" + standard,
                              "-I" + library, "all.unit", "-o", "all.ptx"});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

} // namespace fencelint::test
