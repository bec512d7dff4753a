find_package(GTest CONFIG REQUIRED)

add_subdirectory(common)
add_subdirectory(server)
add_subdirectory(fuzz)
if(ARENA_BUILD_CLIENT)
  add_subdirectory(client)
  add_subdirectory(bench)
endif()
