cmake_minimum_required(VERSION 3.25)
project(MyAgent LANGUAGES C CXX)

find_package(BanditArena 0.1 REQUIRED)

add_executable(my-agent agent.cc)
target_link_libraries(my-agent PRIVATE BanditArena::client BanditArena::explore)
