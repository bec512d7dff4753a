arena_test(model_test arena_model)
