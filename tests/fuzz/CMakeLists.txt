arena_subdirectories()
