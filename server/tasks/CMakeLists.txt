# The programs look for the built-in tasks in ../share/bandit-arena/tasks, from their own folder.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.toml *.gz README.md)
foreach(file IN LISTS files)
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/bandit-arena/tasks/${file}
    COPYONLY NO_SOURCE_PERMISSIONS)
endforeach()
