# conda-forge's CMake package for DuckDB names files that it does not ship.
find_library(DUCKDB_LIBRARY duckdb REQUIRED)
find_path(DUCKDB_INCLUDE_DIR duckdb.h REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

arena_library(arena_env
  PUBLIC arena_common
  PRIVATE boost_headers ${DUCKDB_LIBRARY} tomlplusplus::tomlplusplus ZLIB::ZLIB)
target_include_directories(arena_env SYSTEM PRIVATE ${DUCKDB_INCLUDE_DIR})
# Fused multiply-adds round differently, and a run must be the same on every CPU.
target_compile_options(arena_env PRIVATE -ffp-contract=off)
# Optimising toml++ would take seconds and save microseconds.
set_source_files_properties(setting.cc PROPERTIES COMPILE_OPTIONS -O0)
# Vectorises the pass over every pixel that start-up waits for.
set_source_files_properties(dataset.cc PROPERTIES COMPILE_OPTIONS -O3)
