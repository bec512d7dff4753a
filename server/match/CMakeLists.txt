arena_library(arena_match PUBLIC arena_env PRIVATE utf8_range::utf8_validity)
