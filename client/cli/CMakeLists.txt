find_package(indicators CONFIG REQUIRED)

arena_program(arena arena_agents arena_report arena_sweep CLI11::CLI11 indicators::indicators)
