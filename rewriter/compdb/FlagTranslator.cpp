#include "rewriter/compdb/FlagTranslator.h"

#include "rewriter/compdb/Architectures.h"
#include "rewriter/compdb/CommandLine.h"
#include "rewriter/compdb/NvccOptions.h"
#include "rewriter/compdb/OwnDeclarations.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"

namespace fencelint {
namespace {

using Words = std::vector<std::string>;

void append(Words &words, const Words &more) { llvm::append_range(words, more); }

/// The nearest standard that nvcc accepts: it has no GNU dialects and no provisional names.
std::string nvccStandard(llvm::StringRef standard) {
  llvm::StringRef year = standard.split("++").second;
  return "c++" + llvm::StringSwitch<llvm::StringRef>(year)
                     .Case("98", "03")
                     .Case("0x", "11")
                     .Case("1y", "14")
                     .Case("1z", "17")
                     .Case("2a", "20")
                     .Case("2b", "23")
                     .Default(year)
                     .str();
}

/// The virtual architecture in a value of -gencode. It alone decides what the source looks like.
llvm::StringRef virtualArchitecture(llvm::StringRef specification) {
  return specification.split("arch=").second.split(',').first;
}

} // namespace

void FlagTranslator::read(llvm::ArrayRef<std::string> words, Source source,
                          llvm::StringRef directory) {
  base = directory.str();
  seenFiles.clear();
  readWithin(words, source);
  forwarding = true;
  readWithin(std::exchange(hostOptions, {}), Source::Host);
  forwarding = false;
}

void FlagTranslator::readWithin(llvm::ArrayRef<std::string> words, Source source) {
  bool readsNvcc = source == Source::Nvcc || source == Source::User;
  while (!words.empty()) {
    size_t used = 1;
    if (words.front().starts_with('@')) {
      readFile(words.front().substr(1), source);
    } else if (auto argument = readsNvcc ? matchNvccOption(words) : std::nullopt) {
      if (argument->option->takesValue && argument->value.value_or("").empty())
        complain(source, "'" + words.front() + "' needs a value");
      else
        addNvccArgument(*argument, source);
      used = argument->words;
    } else {
      used = readClangArgument(words, source);
    }
    words = words.drop_front(used);
  }
}

void FlagTranslator::readFile(llvm::StringRef name, Source source) {
  std::string path = absolutePath(name, base);
  // Reading each file once also ends a cycle of files that name each other.
  if (!seenFiles.insert(realPath(path)).second)
    return;
  llvm::Expected<Words> words = readWords(path);
  if (words) {
    readWithin(*words, source);
    return;
  }
  std::string problem = "cannot read the options file " + llvm::toString(words.takeError());
  complain(source, problem);
  if (unreadFile.empty())
    unreadFile = std::move(problem);
}

void FlagTranslator::readHostOptions(llvm::StringRef list) {
  for (llvm::StringRef item : splitNvccList(list)) {
    // nvcc removes the quotes around an item; the shell then splits it.
    if (item.starts_with("\"") && item.ends_with("\"") && item.count('"') == 2)
      item = item.trim('"');
    append(hostOptions, splitShellWords(item));
  }
}

void FlagTranslator::addNvccArgument(const NvccArgument &argument, Source source) {
  const NvccOption &option = *argument.option;
  std::string value = argument.value.value_or("");
  std::string name = "-" + option.shortName.str();
  switch (option.role) {
  case NvccRole::Dropped:
    break;
  case NvccRole::OneImage:
    buildsOneImage = true;
    break;
  case NvccRole::Tool:
    if (llvm::StringRef(value).contains('/'))
      value = absolutePath(value, base);
    own.nvcc.push_back(name + "=" + value);
    if (name == "-ccbin")
      lastHostCompiler = value;
    break;
  case NvccRole::DefaultStream:
    own.nvcc.push_back(name + "=" + value);
    if (value == "per-thread")
      own.clang.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    break;
  case NvccRole::TemplateDepth:
    own.nvcc.push_back(name + "=" + value);
    own.clang.push_back(name + "=" + value);
    break;
  case NvccRole::Kept:
    own.nvcc.push_back(option.takesValue ? name + "=" + value : name);
    if (!option.parseFlag.empty())
      own.clang.push_back(option.parseFlag.str());
    break;
  case NvccRole::Optimisation:
    if (llvm::all_of(value, llvm::isDigit))
      own.nvcc.push_back(name + value);
    break;
  case NvccRole::HostOptions:
    readHostOptions(value);
    break;
  case NvccRole::Language:
    lastLanguage = value;
    break;
  case NvccRole::Standard:
    if (!llvm::StringRef(value).contains("++"))
      complain(source, "'" + value + "' is not a C++ standard");
    addStandard(value);
    break;
  case NvccRole::Architecture:
    lastArchitecture = architecturesIn(value, source);
    break;
  case NvccRole::GenerateCode:
    append(addedArchitectures, architecturesIn(virtualArchitecture(value), source));
    break;
  case NvccRole::Relocatable:
    relocatable = value != "false";
    break;
  case NvccRole::ForwardUnknown:
    forwardsUnknown = true;
    break;
  default:
    for (const std::string &item : splitNvccList(value))
      addNvccListItem(argument, item, source);
  }
}

void FlagTranslator::addNvccListItem(const NvccArgument &argument, const std::string &item,
                                     Source source) {
  llvm::StringRef path = llvm::StringRef(item).trim('"');
  switch (argument.option->role) {
  case NvccRole::Include:
    return addInclude(path);
  case NvccRole::SystemInclude:
    return addSystemInclude(path);
  case NvccRole::PreInclude:
    return addPreInclude(path);
  case NvccRole::OptionsFile:
    return readFile(path, source);
  default:
    return addMacro("-" + argument.option->shortName.str() + item);
  }
}

void FlagTranslator::addMacro(const std::string &flag) {
  flags().nvcc.push_back(escapeNvccItem(flag));
  flags().clang.push_back(flag);
}

void FlagTranslator::addInclude(llvm::StringRef folder) {
  if (isHiddenToolkitFolder(absolutePath(folder, base), toolchain))
    return;
  std::string flag = "-I" + absolutePath(folder, base);
  flags().nvcc.push_back(escapeNvccItem(flag));
  flags().clang.push_back(flag);
}

void FlagTranslator::addSystemInclude(llvm::StringRef folder) {
  std::string path = absolutePath(folder, base);
  if (isHiddenToolkitFolder(path, toolchain))
    return;
  append(flags().nvcc, {"-isystem", escapeNvccItem(path)});
  append(flags().clang, {"-isystem", path});
  systemIncludeDirs.push_back(realPath(path));
}

void FlagTranslator::addPreInclude(llvm::StringRef file) {
  // A name that is not in the working folder is looked up on the include path.
  std::string path = absolutePath(file, base);
  if (!llvm::sys::fs::exists(path))
    path = file.str();
  append(flags().nvcc, {"-include", escapeNvccItem(path)});
  append(flags().clang, {"-include", path});
}

void FlagTranslator::addHostFlag(const std::string &flag) {
  append(flags().nvcc, {"-Xcompiler", escapeForHostCompiler(flag)});
}

void FlagTranslator::addStandard(llvm::StringRef standard) {
  flags().clang.push_back("-std=" + standard.str());
  if (standard.contains("++"))
    flags().nvcc.push_back("-std=" + nvccStandard(standard));
}

Words FlagTranslator::architecturesIn(llvm::StringRef list, Source source) {
  Words architectures;
  for (llvm::StringRef name : llvm::split(list, ',')) {
    Words named = architecturesNamed(name.trim("\"'[]"), toolchain);
    if (named.empty())
      complain(source, "'" + name + "' is not a GPU architecture such as sm_90");
    append(architectures, named);
  }
  return architectures;
}

void FlagTranslator::complain(Source source, const llvm::Twine &message) {
  if (source == Source::User && firstMistake.empty())
    firstMistake = message.str();
}

void FlagTranslator::fill(CompileCommand &command) const {
  command.systemIncludeDirs = systemIncludeDirs;
  command.problem = unreadFile;
  command.parseFlags = forwarded.clang;
  append(command.parseFlags, own.clang);
  if (command.driver != Driver::Host) {
    command.architectures = addedArchitectures;
    append(command.architectures, lastArchitecture);
    // `-arch=sm_90a` also embeds the PTX of a plain compute_90, which takes a pass of its own.
    if (command.driver == Driver::Nvcc && !buildsOneImage)
      for (llvm::StringRef architecture : lastArchitecture)
        command.architectures.push_back(architecture.rtrim("af").str());
    sortArchitectures(command.architectures);
    if (relocatable && command.driver == Driver::ClangCuda)
      command.parseFlags.emplace_back("-fgpu-rdc");
  }
  if (command.driver != Driver::Nvcc) {
    command.buildFlags = command.parseFlags;
    return;
  }
  command.buildFlags = forwarded.nvcc;
  append(command.buildFlags, own.nvcc);
  if (relocatable)
    makeRelocatable(command);
}

} // namespace fencelint
