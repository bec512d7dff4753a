arena_test(match_test arena_match)
