find_package(Torch CONFIG REQUIRED GLOBAL)
find_package(Eigen3 CONFIG REQUIRED GLOBAL)
find_package(hwy CONFIG REQUIRED GLOBAL)

arena_subdirectories()
