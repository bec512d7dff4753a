arena_library(arena_model PUBLIC arena_core torch hwy::hwy)

# These files' plain loops need the vectoriser, and the kernels need their blocks unrolled.
set_source_files_properties(kernels.cc split_batch.cc tangent_network.cc tuned_mlp.cc
  PROPERTIES COMPILE_OPTIONS -O3)
