add_subdirectory(attention)
add_subdirectory(c)
add_subdirectory(objects)
