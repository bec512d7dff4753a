arena_test(host_test arena_host)
