arena_test(store_test arena_store)
