add_subdirectory(attention)
add_subdirectory(c)
