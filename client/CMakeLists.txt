# Torch's package warns that it finds no separate profiler library; LibTorch itself holds it.
set(kineto_LIBRARY torch)
find_package(Torch CONFIG REQUIRED GLOBAL)
find_package(Eigen3 CONFIG REQUIRED GLOBAL)
find_package(hwy CONFIG REQUIRED GLOBAL)

arena_subdirectories()
