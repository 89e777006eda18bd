# Runs COMMAND, which has to exit with STATUS and print MENTION. WILL_FAIL would accept a crash too.
execute_process(COMMAND ${COMMAND} RESULT_VARIABLE status OUTPUT_VARIABLE text ERROR_VARIABLE text)
if(NOT status STREQUAL "${STATUS}" OR NOT text MATCHES "${MENTION}")
  message(FATAL_ERROR "expected status ${STATUS} and '${MENTION}', but got ${status}:\n${text}")
endif()
