fencelint_library(fencelint-config Selection.cpp TidyFiles.cpp
  LINK fencelint-support ${FENCELINT_CLANG_TIDY} ${FENCELINT_CLANG_CPP})
