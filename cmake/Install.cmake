# The programs look for share/fencelint and include/scoped above their own folder, so the layout
# is fixed and the tree can be moved.

if(NOT SCOPED_INSTALL)
  message(FATAL_ERROR "The installed tool needs the library; leave SCOPED_INSTALL on")
endif()

install(TARGETS fencelint DESTINATION bin)
if(TARGET fencelint-clangd)
  install(TARGETS fencelint-clangd DESTINATION bin)
endif()
install(TARGETS fencelint-tidy DESTINATION lib)
install(DIRECTORY rewriter/share/ DESTINATION share/fencelint)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/fencelint)
install(DIRECTORY docs DESTINATION share/doc/fencelint)
