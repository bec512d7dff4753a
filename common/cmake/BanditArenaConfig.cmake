# Read by find_package(BanditArena). Link BanditArena::client to play an agent of your own, and
# BanditArena::explore for the link functions. Neither needs LibTorch.

include(CMakeFindDependencyMacro)
find_dependency(Protobuf CONFIG)
find_dependency(gRPC CONFIG)
find_dependency(fmt CONFIG)
find_dependency(spdlog CONFIG)
find_dependency(PkgConfig)
pkg_check_modules(sodium REQUIRED QUIET IMPORTED_TARGET libsodium)

include(${CMAKE_CURRENT_LIST_DIR}/BanditArenaTargets.cmake)

# conda-forge's Abseil links only against code built with NDEBUG.
set_property(TARGET BanditArena::messages APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS NDEBUG)
