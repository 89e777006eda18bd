# Copies INPUT to OUTPUT with a mistake that a person could make: taking atomicInc for an addition.
file(READ "${INPUT}" right)
string(REPLACE ".fetch_inc(" ".fetch_add(" wrong "${right}")
if(wrong STREQUAL right)
  message(FATAL_ERROR "${INPUT} has no fetch_inc, so fencelint has not rewritten it")
endif()
file(WRITE "${OUTPUT}" "${wrong}")
