find_library(BLAS_LIBRARY blas REQUIRED)

arena_library(arena_adaptive PUBLIC Eigen3::Eigen ${BLAS_LIBRARY} PRIVATE torch)
# Eigen's own products use the baseline instruction set; OpenBLAS picks kernels at run time.
target_compile_definitions(arena_adaptive PUBLIC EIGEN_USE_BLAS)
