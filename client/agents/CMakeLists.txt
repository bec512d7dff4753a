arena_library(arena_agent_objects
  PUBLIC arena_core $<TARGET_NAME_IF_EXISTS:arena_explore> $<TARGET_NAME_IF_EXISTS:arena_model>
  PRIVATE arena_tabular $<TARGET_NAME_IF_EXISTS:arena_adaptive>)

# Nothing refers to an agent's file by name, so the linker must be told to keep it.
add_library(arena_agents INTERFACE)
target_link_libraries(arena_agents INTERFACE $<LINK_LIBRARY:WHOLE_ARCHIVE,arena_agent_objects>)
