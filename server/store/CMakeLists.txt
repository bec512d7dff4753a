find_package(SQLiteCpp CONFIG REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

arena_library(arena_store PUBLIC arena_match PRIVATE SQLiteCpp PkgConfig::zstd)
