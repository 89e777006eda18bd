add_subdirectory(support)
add_subdirectory(commands)
add_subdirectory(diff)
add_subdirectory(verify)
