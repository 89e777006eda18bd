fencelint_layer(
  Conditionals.cpp
  Declarations.cpp
  SourceText.cpp
  Suppressions.cpp
  UserFiles.cpp
  USES core CLANG)
