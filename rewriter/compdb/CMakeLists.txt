fencelint_library(fencelint-compdb
  Architectures.cpp
  ClangFlags.cpp
  CommandLine.cpp
  CommandSource.cpp
  CompileCommand.cpp
  Compilers.cpp
  Database.cpp
  DefaultDialect.cpp
  EntryTranslator.cpp
  ExportCommands.cpp
  FlagTranslator.cpp
  IncludeFolders.cpp
  NvccOptions.cpp
  OwnDeclarations.cpp
  ShellCommand.cpp
  Toolchain.cpp
  LINK fencelint-support ${FENCELINT_CLANG_CPP})
set_source_files_properties(Toolchain.cpp PROPERTIES COMPILE_DEFINITIONS
  FENCELINT_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")

# The build folder is laid out as an installation. Links, unlike copies, cannot go stale.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/lib/include/scoped ${PROJECT_BINARY_DIR}/include/scoped
  SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/rewriter/share ${PROJECT_BINARY_DIR}/share/fencelint
  SYMBOLIC)
