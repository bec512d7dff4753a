arena_library(arena_core PUBLIC arena_common)
