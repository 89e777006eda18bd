#include "rewriter/compdb/CompileCommand.h"

#include "rewriter/compdb/Architectures.h"
#include "rewriter/compdb/OwnDeclarations.h"

#include "clang/Basic/OffloadArch.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace fencelint {
namespace {

using Arguments = std::vector<std::string>;

void append(Arguments &arguments, const Arguments &more) { llvm::append_range(arguments, more); }

void addSystemFolder(Arguments &arguments, const std::string &folder) {
  // Naming the standard folder would move it ahead of the C++ library and break #include_next.
  if (folder != "/usr/include")
    append(arguments, {"-isystem", folder});
}

std::string architectureMacroValue(llvm::StringRef architecture) {
  return std::to_string(architectureNumber(architecture) * 10);
}

/// The architecture itself if Clang knows it, or else the nearest below it.
std::string nearestKnownArchitecture(const std::string &architecture) {
  std::string name = architecture;
  for (unsigned number = architectureNumber(architecture); number >= 20; --number) {
    if (clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(name)))
      break;
    name = "sm_" + std::to_string(number);
  }
  return name;
}

void addPass(Arguments &arguments, const CompileCommand &command, const std::string &architecture) {
  if (architecture.empty()) {
    std::string highest =
        command.architectures.empty() ? modernArchitecture : command.architectures.back();
    append(arguments, {"--cuda-host-only", "--cuda-gpu-arch=" + nearestKnownArchitecture(highest)});
    return;
  }
  std::string known = nearestKnownArchitecture(architecture);
  append(arguments, {"--cuda-device-only", "--cuda-gpu-arch=" + known});
  if (architectureNumber(known) != architectureNumber(architecture))
    append(arguments,
           {"-U__CUDA_ARCH__", "-D__CUDA_ARCH__=" + architectureMacroValue(architecture)});
}

void addNvccArchitectureMacros(Arguments &arguments, const std::string &architecture) {
  std::string value = architectureMacroValue(architecture);
  if (architecture.ends_with('a'))
    arguments.push_back("-D__CUDA_ARCH_SPECIFIC__=" + value);
  if (architecture.ends_with('a') || architecture.ends_with('f'))
    arguments.push_back("-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + value);
}

/// Also tells the plugin which architectures there are besides the one that it sees.
void addArchitectureList(Arguments &arguments, const CompileCommand &command,
                         const std::string &architecture) {
  if (std::string list = architectureList(command, architecture); !list.empty())
    append(arguments, {"-U__CUDA_ARCH_LIST__", "-D__CUDA_ARCH_LIST__=" + list});
}

void addNvccVersionMacros(Arguments &arguments, const Toolchain &toolchain) {
  std::string major = std::to_string(toolchain.cudaMajor);
  std::string minor = std::to_string(toolchain.cudaMinor);
  append(arguments, {"-D__CUDACC_VER_MAJOR__=" + major, "-D__CUDACC_VER_MINOR__=" + minor,
                     "-D__CUDACC_VER_BUILD__=0", "-D__CUDA_API_VER_MAJOR__=" + major,
                     "-D__CUDA_API_VER_MINOR__=" + minor, "-D__NVCC_DIAG_PRAGMA_SUPPORT__"});
  if (std::pair(toolchain.cudaMajor, toolchain.cudaMinor) >= std::pair(12U, 8U))
    arguments.emplace_back("-D__CUDACC_DEVICE_ATOMIC_BUILTINS__");
}

/// Everything that Clang would take from the toolkit is spelled out, because Clang does not
/// recognise every layout. The version decides which function a kernel launch calls.
void addCudaLanguage(Arguments &arguments, const Toolchain &toolchain) {
  append(arguments, {"-x", "cuda", "--cuda-path=" + toolchain.cudaRoot, "-nocudainc", "-nocudalib",
                     "--no-cuda-version-check", "-Xclang",
                     "-target-sdk-version=" + std::to_string(toolchain.cudaMajor) + "." +
                         std::to_string(toolchain.cudaMinor)});
}

void addCudaFlags(Arguments &arguments, const CompileCommand &command,
                  const Configuration &configuration, const Toolchain &toolchain) {
  addCudaLanguage(arguments, toolchain);
  addPass(arguments, command, configuration.architecture);
  addArchitectureList(arguments, command, configuration.architecture);
  arguments.emplace_back("-D__FENCELINT__");
  if (command.driver == Driver::Nvcc) {
    addNvccVersionMacros(arguments, toolchain);
    addNvccArchitectureMacros(arguments, configuration.architecture);
    // nvcc lets a host function call device functions under `#ifdef __CUDA_ARCH__`.
    arguments.emplace_back("-fgpu-defer-diag");
    append(arguments, {std::string("-std=") + parsersStandard, "-include",
                       toolchain.preludeDir + "/fencelint_prelude.h"});
  } else if (!llvm::is_contained(command.parseFlags, "--no-offload-inc")) {
    append(arguments, {"-include", "__clang_cuda_runtime_wrapper.h"});
  }
  // As under nvcc, the project's -isystem folders come after the runtime's and before CUB's.
  llvm::ArrayRef<std::string> toolkitFolders = toolchain.cudaIncludeDirs;
  for (const std::string &folder : toolkitFolders.take_front())
    addSystemFolder(arguments, folder);
  append(arguments, command.parseFlags);
  for (const std::string &folder : toolkitFolders.drop_front(toolkitFolders.empty() ? 0 : 1))
    addSystemFolder(arguments, folder);
}

} // namespace

std::string architectureList(const CompileCommand &command, const std::string &architecture) {
  Arguments built = command.architectures;
  if (!architecture.empty())
    built.push_back(architecture);
  llvm::transform(built, built.begin(), architectureMacroValue);
  sortArchitectures(built);
  return llvm::join(built, ",");
}

std::vector<std::string> deviceTargets(const CompileCommand &command) {
  if (command.isHip && command.architectures.empty())
    return {"HIP"};
  return command.architectures;
}

void makeRelocatable(CompileCommand &command) {
  command.buildFlags.emplace_back("-rdc=true");
  append(command.parseFlags, {"-fgpu-rdc", "-D__CUDACC_RDC__"});
}

std::vector<std::string> parseArguments(const CompileCommand &command,
                                        const Configuration &configuration,
                                        const Toolchain &toolchain) {
  Arguments arguments = {"clang++", "-fsyntax-only", "-resource-dir=" + toolchain.resourceDir};
  if (command.driver == Driver::Host)
    append(arguments, command.parseFlags);
  else
    addCudaFlags(arguments, command, configuration, toolchain);
  addSystemFolder(arguments, toolchain.libraryInclude);
  append(arguments, toolkitHidingFlags(arguments, toolchain));
  append(arguments, {"-idirafter", toolchain.preludeDir + "/fallback"});
  // -w leaves the warnings that are errors by default, such as narrowing, which nvcc lets pass.
  append(arguments, {"-w", "-Wno-everything"});
  append(arguments, configuration.macros);
  arguments.push_back(command.file);
  return arguments;
}

} // namespace fencelint
