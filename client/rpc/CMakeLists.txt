arena_library(arena_client PUBLIC arena_core PRIVATE arena_service)
