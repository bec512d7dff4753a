# Each folder holds one program that a benchmark times. Only `./dev bench` builds them.
add_custom_target(bench_programs)

# arena_bench_program(NAME libraries...)
function(arena_bench_program name)
  arena_program(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES
    EXCLUDE_FROM_ALL ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_dependencies(bench_programs ${name})
endfunction()

arena_subdirectories()
