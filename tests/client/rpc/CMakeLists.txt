arena_test(client_test arena_client)
