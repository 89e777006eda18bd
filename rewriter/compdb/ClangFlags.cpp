// The half of FlagTranslator that reads the spelling of Clang and GCC.

#include "rewriter/compdb/FlagTranslator.h"
#include "rewriter/compdb/OwnDeclarations.h"
#include "rewriter/support/Files.h"

#include "clang/Options/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"

namespace fencelint {
namespace {

using namespace clang::options;
using llvm::opt::Arg;

bool isAnyOf(const Arg &argument, std::initializer_list<ID> options) {
  return llvm::any_of(options, [&](ID option) { return argument.getOption().matches(option); });
}

bool startsWithAny(llvm::StringRef text, std::initializer_list<llvm::StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return text.starts_with(prefix); });
}

/// Whether a host compiler's flag sets macros or changes the language.
bool affectsParsing(const Arg &argument) {
  return isAnyOf(argument, {OPT_march_EQ,
                            OPT_mcpu_EQ,
                            OPT_m_x86_Features_Group,
                            OPT_pthread,
                            OPT_fexceptions,
                            OPT_fno_exceptions,
                            OPT_frtti,
                            OPT_fno_rtti,
                            OPT_fsigned_char,
                            OPT_funsigned_char,
                            OPT_fshort_wchar,
                            OPT_fshort_enums,
                            OPT_fchar8__t,
                            OPT_fno_char8__t,
                            OPT_fms_extensions,
                            OPT_fno_operator_names,
                            OPT_ftemplate_depth_EQ,
                            OPT_fconstexpr_depth_EQ,
                            OPT_stdlib_EQ,
                            OPT_nostdincxx});
}

/// Inputs, outputs, modes, plugins, and what only the linker or a reader of warnings cares about.
bool isDropped(const Arg &argument) {
  return isAnyOf(argument, {OPT_INPUT,
                            OPT__DASH_DASH,
                            OPT_o,
                            OPT_Action_Group,
                            OPT_M_Group,
                            OPT_Link_Group,
                            OPT_W_Group,
                            OPT_R_Group,

                            OPT_v,
                            OPT__HASH_HASH_HASH,
                            OPT_help,
                            OPT__version,
                            OPT_emit_llvm,
                            OPT_save_temps_EQ,
                            OPT_save_stats_EQ,
                            OPT__serialize_diags,
                            OPT_ftime_trace,
                            OPT_ftime_trace_EQ,
                            OPT_fplugin_EQ,
                            OPT_fplugin_arg,
                            OPT_fpass_plugin_EQ,
                            OPT_include_pch,
                            OPT_offload_host_only,
                            OPT_offload_device_only,
                            OPT_offload_host_device,
                            OPT_resource_dir,
                            OPT_cuda_include_ptx_EQ,
                            OPT_no_cuda_include_ptx_EQ}) ||
         argument.getOption().hasFlag(LinkerInput);
}

/// How many words to skip if `words` hands Clang's front end a plugin or a precompiled header.
size_t droppedFrontEndWords(llvm::ArrayRef<std::string> words) {
  llvm::StringRef flag = words.front();
  size_t wordsPerFlag = 1;
  if (flag == "-Xclang" && words.size() > 1)
    flag = words[wordsPerFlag++];
  else if (!flag.consume_front("-Xclang="))
    return 0;
  if (startsWithAny(flag, {"-fpass-plugin", "-fplugin", "-emit-"}))
    return wordsPerFlag;
  if (startsWithAny(flag, {"-load", "-plugin", "-add-plugin", "-include-pch"}))
    return std::min(2 * wordsPerFlag, words.size());
  return 0;
}

bool takesPath(const Arg &argument) {
  return isAnyOf(argument, {OPT_iquote, OPT_idirafter, OPT_imacros, OPT_isysroot, OPT__sysroot_EQ,
                            OPT_gcc_toolchain, OPT_gcc_install_dir_EQ, OPT_cuda_path_EQ});
}

} // namespace

size_t FlagTranslator::readClangArgument(llvm::ArrayRef<std::string> words, Source source) {
  if (size_t dropped = droppedFrontEndWords(words))
    return dropped;
  llvm::SmallVector<const char *> pointers;
  for (const std::string &word : words.take_front(4))
    pointers.push_back(word.c_str());
  llvm::opt::InputArgList list(pointers.begin(), pointers.end());
  unsigned used = 0;
  std::unique_ptr<Arg> argument =
      clang::getDriverOptTable().ParseOneArg(list, used, llvm::opt::Visibility(ClangOption));
  if (!argument) {
    complain(source, "'" + words.front() + "' needs a value");
    return 1;
  }
  if (isAnyOf(*argument, {OPT_UNKNOWN}) || argument->getOption().hasFlag(Unsupported)) {
    if (!forwardsUnknown)
      complain(source, "'" + words.front() + "' is not a flag of nvcc or Clang");
    return 1;
  }
  if (isAnyOf(*argument, {OPT_INPUT}))
    complain(source, "'" + words.front() + "' is not a flag; name files before '--'");
  if (addSharedArgument(*argument, source) || isDropped(*argument))
    return used;

  bool sharedWithHost = affectsParsing(*argument);
  if (sharedWithHost)
    addHostFlag(words.front());
  if (sharedWithHost || source == Source::Clang || source == Source::User) {
    llvm::opt::ArgStringList rendered;
    argument->render(list, rendered);
    llvm::append_range(flags().clang, rendered);
  }
  return used;
}

/// Handles the arguments that have a meaning under every compiler.
bool FlagTranslator::addSharedArgument(const Arg &argument, Source source) {
  std::string value = argument.getNumValues() > 0 ? argument.getValue() : "";
  std::string name = argument.getOption().getPrefixedName().str();
  switch (argument.getOption().getID()) {
  case OPT_D:
  case OPT_U:
    addMacro(name + value);
    return true;
  case OPT_I:
    addInclude(value);
    return true;
  case OPT_isystem:
    addSystemInclude(value);
    return true;
  case OPT_include:
    addPreInclude(value);
    return true;
  case OPT_std_EQ:
    addStandard(value);
    return true;
  case OPT_x:
    if (!forwarding)
      lastLanguage = value;
    return true;
  case OPT_Xpreprocessor:
  case OPT_Wp_COMMA:
    readWithin(std::vector<std::string>(argument.getValues().begin(), argument.getValues().end()),
               Source::Host);
    return true;
  case OPT_offload_arch_EQ:
    for (llvm::StringRef list : argument.getValues())
      llvm::append_range(addedArchitectures, architecturesIn(list, source));
    return true;
  case OPT_no_offload_arch_EQ:
    std::erase_if(addedArchitectures,
                  [&](const std::string &added) { return value == "all" || value == added; });
    return true;
  case OPT_fgpu_rdc:
  case OPT_fno_gpu_rdc:
    relocatable = isAnyOf(argument, {OPT_fgpu_rdc});
    return true;
  case OPT_fopenmp:
  case OPT_fopenmp_EQ:
    // Only the macro matters; the directives would hide the statements under them.
    addHostFlag("-fopenmp");
    flags().clang.emplace_back(source == Source::Clang ? "-fopenmp" : "-D_OPENMP=201511");
    return true;
  default:
    if (takesPath(argument))
      addPathArgument(name, value, source);
    return takesPath(argument);
  }
}

void FlagTranslator::addPathArgument(const std::string &name, llvm::StringRef path, Source source) {
  bool namesToolkit = name == "--cuda-path=";
  if (namesToolkit ? usesOwnDeclarations(toolchain)
                   : isHiddenToolkitFolder(absolutePath(path, base), toolchain))
    return;
  std::string flag = name + absolutePath(path, base);
  if (!namesToolkit)
    addHostFlag(flag);
  if (!namesToolkit || source == Source::Clang)
    flags().clang.push_back(flag);
}

} // namespace fencelint
