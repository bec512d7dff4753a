arena_library(arena_engine PUBLIC arena_net gRPC::grpc PRIVATE absl::random_random)
