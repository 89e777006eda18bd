add_library(scoped INTERFACE)
add_library(scoped::scoped ALIAS scoped)
target_include_directories(scoped INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)
