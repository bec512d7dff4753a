arena_test(sweep_test arena_sweep)
