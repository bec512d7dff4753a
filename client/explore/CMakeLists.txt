arena_library(arena_explore PUBLIC arena_common PRIVATE $<BUILD_INTERFACE:boost_headers>)
