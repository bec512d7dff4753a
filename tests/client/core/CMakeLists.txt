arena_test(core_test arena_core)
