arena_test(common_test arena_common)
