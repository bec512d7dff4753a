arena_test(engine_test arena_engine)
