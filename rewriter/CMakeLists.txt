add_subdirectory(support)
add_subdirectory(commands)
add_subdirectory(verify)
