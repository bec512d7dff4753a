find_package(ZLIB REQUIRED)

arena_test(idx_fuzz_test arena_env ZLIB::ZLIB)
