# The messages and the service are separate targets, so that only adapters link gRPC.
set(out ${PROJECT_BINARY_DIR}/generated)
set(stem ${out}/arena/v1/arena)
file(MAKE_DIRECTORY ${out})
add_custom_command(
  OUTPUT ${stem}.pb.h ${stem}.pb.cc ${stem}.grpc.pb.h ${stem}.grpc.pb.cc
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${out} --grpc_out=${out}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> arena/v1/arena.proto
  DEPENDS arena/v1/arena.proto)

add_library(arena_messages STATIC ${stem}.pb.cc)
target_include_directories(arena_messages SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
target_link_libraries(arena_messages PUBLIC protobuf::libprotobuf)

add_library(arena_service STATIC ${stem}.grpc.pb.cc)
target_link_libraries(arena_service PUBLIC arena_messages gRPC::grpc++)
