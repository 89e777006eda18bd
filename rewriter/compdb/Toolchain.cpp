#include "rewriter/compdb/Toolchain.h"

#include "rewriter/compdb/OwnDeclarations.h"
#include "rewriter/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

#include <optional>

namespace fencelint {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;

/// The nearest folder above the running program that holds fencelint's files.
llvm::Expected<std::string> findInstallation() {
  static int anchor;
  std::string program = fs::getMainExecutable("", &anchor);
  for (llvm::StringRef folder = parent_path(program); !folder.empty(); folder = parent_path(folder))
    if (fs::exists(folder + "/share/fencelint/fencelint_prelude.h"))
      return folder.str();
  return llvm::createStringError("cannot find share/fencelint in a folder above '" + program +
                                 "'; build or install fencelint again");
}

/// CUDART_VERSION, such as 13000, or 0 if the folder does not hold the runtime's headers.
unsigned runtimeVersion(const std::string &includeDir) {
  auto header = llvm::MemoryBuffer::getFile(includeDir + "/cuda_runtime_api.h");
  unsigned version = 0;
  if (header)
    (*header)
        ->getBuffer()
        .split("#define CUDART_VERSION")
        .second.ltrim()
        .consumeInteger(10, version);
  return version;
}

std::optional<Toolchain> toolkitAt(const std::string &root) {
  std::string target = llvm::Triple(llvm::sys::getProcessTriple()).getArchName().str();
  for (const std::string &includeDir : {root + "/targets/" + target + "-linux/include",
                                        root + "/targets/sbsa-linux/include", root + "/include"}) {
    unsigned version = runtimeVersion(includeDir);
    if (version == 0)
      continue;
    Toolchain toolchain{.cudaRoot = realPath(root),
                        .cudaIncludeDirs = {realPath(includeDir)},
                        .cudaMajor = version / 1000,
                        .cudaMinor = version % 1000 / 10};
    if (fs::is_directory(includeDir + "/cccl"))
      toolchain.cudaIncludeDirs.push_back(realPath(includeDir + "/cccl"));
    if (fs::can_execute(root + "/bin/nvcc"))
      toolchain.nvcc = realPath(root + "/bin/nvcc");
    return toolchain;
  }
  return std::nullopt;
}

/// The toolkit that an nvcc belongs to, or nothing.
std::string rootOfCompiler(llvm::StringRef compiler) {
  if (compiler.empty())
    return "";
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(compiler);
  if (!program || !fs::can_execute(*program))
    return "";
  return parent_path(parent_path(realPath(*program))).str();
}

/// They describe CUDA 13.0, and keep what older programs use.
Toolchain ownDeclarations(const std::string &installation) {
  std::string folder = ownDeclarationsFolder(realPath(installation + "/share/fencelint"));
  return {.cudaRoot = folder, .cudaIncludeDirs = {folder}, .cudaMajor = 13};
}

llvm::Expected<Toolchain> findToolkit(llvm::StringRef cudaPath, llvm::StringRef compilerHint,
                                      const std::string &installation) {
  if (cudaPath == noToolkit)
    return ownDeclarations(installation);
  if (!cudaPath.empty()) {
    if (std::optional<Toolchain> chosen = toolkitAt(cudaPath.str()))
      return *chosen;
    return llvm::createStringError("no CUDA toolkit in '" + cudaPath +
                                   "': it has no include/cuda_runtime_api.h");
  }
  auto variable = [](llvm::StringRef name) {
    return llvm::sys::Process::GetEnv(name).value_or("");
  };
  std::optional<Toolchain> headersOnly;
  for (const std::string &root :
       {rootOfCompiler(compilerHint), variable("CUDA_PATH"), variable("CUDA_HOME"),
        rootOfCompiler("nvcc"), std::string("/usr/local/cuda"), installation + "/cuda"}) {
    std::optional<Toolchain> found = root.empty() ? std::nullopt : toolkitAt(root);
    if (found && !found->nvcc.empty())
      return *found;
    if (!headersOnly)
      headersOnly = std::move(found);
  }
  return headersOnly ? *headersOnly : ownDeclarations(installation);
}

} // namespace

llvm::Expected<std::string> findLibraryInclude() {
  llvm::Expected<std::string> installation = findInstallation();
  if (!installation)
    return installation.takeError();
  std::string library = *installation + "/include/scoped";
  if (!fs::exists(library + "/atomic.h"))
    return llvm::createStringError("cannot find '" + library +
                                   "/atomic.h'; build or install fencelint again");
  return parent_path(realPath(library)).str();
}

llvm::Expected<Toolchain> findToolchain(llvm::StringRef cudaPath, llvm::StringRef compilerHint) {
  llvm::Expected<std::string> installation = findInstallation();
  if (!installation)
    return installation.takeError();
  llvm::Expected<Toolchain> toolchain = findToolkit(cudaPath, compilerHint, *installation);
  if (!toolchain)
    return toolchain;
  if (llvm::Error failure = findLibraryInclude().moveInto(toolchain->libraryInclude))
    return failure;
  toolchain->preludeDir = realPath(*installation + "/share/fencelint");
  toolchain->resourceDir = realPath(FENCELINT_RESOURCE_DIR);
  if (!fs::exists(toolchain->resourceDir + "/include/__clang_cuda_runtime_wrapper.h"))
    return llvm::createStringError("cannot find Clang's own headers in '" + toolchain->resourceDir +
                                   "'; install libclang-common-22-dev");
  return toolchain;
}

} // namespace fencelint
