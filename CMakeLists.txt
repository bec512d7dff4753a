cmake_minimum_required(VERSION 3.25)
# The files that gain from -O3 ask for it; the rest would only compile more slowly.
set(CMAKE_CXX_FLAGS_RELEASE -O2 CACHE STRING "Compiler flags of a Release build")
project(BanditArena VERSION 0.1.0 LANGUAGES C CXX)

option(ARENA_BUILD_CLIENT "Build the arena program and the agents, which need LibTorch" ON)
option(ARENA_BUILD_TESTS "Build the tests and benchmarks" OFF)
set(ARENA_SANITIZE "" CACHE STRING "A list for -fsanitize, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# With CMAKE_UNITY_BUILD, a folder's files share one reading of the protobuf, gRPC or torch headers.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC would take each included source file for a header, and warn of its private types.
  add_compile_options(-Wno-subobject-linkage)
endif()

# conda-forge's Abseil links only against code built with NDEBUG.
add_compile_definitions(NDEBUG)
if(ARENA_SANITIZE)
  add_compile_options(-fsanitize=${ARENA_SANITIZE} -fno-sanitize-recover=all)
  # Keeps Abseil's containers laid out as they are in the libraries, which have no sanitizer.
  add_compile_definitions(NDEBUG_SANITIZER)
  add_link_options(-fsanitize=${ARENA_SANITIZE})
endif()

include(common/cmake/targets.cmake)

find_package(Protobuf CONFIG REQUIRED)
find_package(gRPC CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
# Only Boost's headers are used, and they come without a CMake package.
find_path(BOOST_INCLUDE_DIR boost/version.hpp REQUIRED)
add_library(boost_headers INTERFACE IMPORTED)
target_include_directories(boost_headers INTERFACE ${BOOST_INCLUDE_DIR})

add_subdirectory(proto)
add_subdirectory(common)
add_subdirectory(server)
if(ARENA_BUILD_CLIENT)
  add_subdirectory(client)
endif()
if(ARENA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(common/cmake/install.cmake)
