arena_library(arena_core PUBLIC arena_common)
# Its loops over features need the vectoriser.
set_source_files_properties(features.cc PROPERTIES COMPILE_OPTIONS -O3)
