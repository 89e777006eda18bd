// The functions of clangd that are replaced at link time.

#pragma once

// clangd loads no plugin and LLVM installs none of its headers, so we step in at link time. Each
// symbol here is given to the linker's --wrap: clangd's calls then reach the function declared with
// FENCELINT_HOOK, which may call the one declared with FENCELINT_ORIGINAL. A symbol encodes its
// parameters, so the build fails with an LLVM that changes them or no longer calls it. A method's
// object is its first parameter.
#define FENCELINT_HOOK(symbol) asm("__wrap_" symbol)
#define FENCELINT_ORIGINAL(symbol) asm("__real_" symbol)

// clang-format off
#define MANGLE_COMMAND "_ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandEN4llvm9StringRefE"
#define INFER_COMMANDS "_ZN5clang7tooling27inferMissingCompileCommandsESt10unique_ptrINS0_19CompilationDatabaseESt14default_deleteIS2_EE"
#define TRANSFER_COMMAND "_ZN5clang7tooling22transferCompileCommandENS0_14CompileCommandEN4llvm9StringRefE"
#define RESOURCES_PATH "_ZN5clang16GetResourcesPathB5cxx11EPKcPv"
#define IS_FAST_CHECK "_ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE"
#define TIDY_FILES "_ZN5clang6clangd21provideClangTidyFilesERNS0_12ThreadsafeFSE"
#define TIDY_OPTIONS "_ZN5clang6clangd21getTidyOptionsForFileEN4llvm12function_refIFvRNS_4tidy16ClangTidyOptionsENS1_9StringRefEEEES6_"
#define PROJECT_CONFIG "_ZN5clang6clangd6config8Provider29fromAncestorRelativeYAMLFilesEN4llvm9StringRefERKNS0_12ThreadsafeFSEb"
#define PREPARE_COMPILER "_ZN5clang6clangd23prepareCompilerInstanceESt10unique_ptrINS_18CompilerInvocationESt14default_deleteIS2_EEPKNS_19PrecompiledPreambleES1_IN4llvm12MemoryBufferES3_ISA_EENS9_18IntrusiveRefCntPtrINS9_3vfs10FileSystemEEERNS_18DiagnosticConsumerE"
#define CONSUME_TOKENS "_ZNO5clang6syntax14TokenCollector7consumeEv"
#define BUILD_PREAMBLE "_ZN5clang19PrecompiledPreamble5BuildERKNS_18CompilerInvocationEPKN4llvm12MemoryBufferENS_14PreambleBoundsENS4_18IntrusiveRefCntPtrINS_17DiagnosticsEngineEEENS9_INS4_3vfs10FileSystemEEESt10shared_ptrINS_22PCHContainerOperationsEEbNS4_9StringRefERNS_17PreambleCallbacksE"
// clang-format on
