arena_library(arena_engine PUBLIC arena_net gRPC::grpc)
