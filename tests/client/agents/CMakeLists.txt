arena_test(agents_test arena_agents)
