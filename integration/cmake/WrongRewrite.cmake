# Copies INPUT to OUTPUT with a mistake in it: WRONG wherever fencelint wrote RIGHT.
file(READ "${INPUT}" right)
string(REPLACE "${RIGHT}" "${WRONG}" wrong "${right}")
if(wrong STREQUAL right)
  message(FATAL_ERROR "${INPUT} has no ${RIGHT}, so fencelint has not rewritten it")
endif()
file(WRITE "${OUTPUT}" "${wrong}")
