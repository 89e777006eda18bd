# cmake -DFOLDER=... -DALLOWED=a,b -P CheckIncludes.cmake
#
# Fails if a file in FOLDER includes one of the project's or Clang's from outside the ALLOWED folders.

string(REPLACE "," "|" allowed_pattern "${ALLOWED}")
file(GLOB_RECURSE files ${FOLDER}/*.h ${FOLDER}/*.cpp)
foreach(file IN LISTS files)
  file(STRINGS ${file} includes REGEX "^ *# *include *(\"|<(checks|rewriter|clang))")
  list(FILTER includes EXCLUDE REGEX "[\"<](llvm|${allowed_pattern})/")
  foreach(line IN LISTS includes)
    message(SEND_ERROR "${file}: ${line} is not in a layer that this folder uses")
  endforeach()
endforeach()
