arena_library(arena_sweep PUBLIC arena_client)
