# conda-forge's pkg-config file for PLplot names folders that do not exist.
find_path(PLPLOT_INCLUDE_DIR plplot.h PATH_SUFFIXES plplot REQUIRED)
find_library(PLPLOT_LIBRARY plplot REQUIRED)

arena_library(arena_report PUBLIC arena_core PRIVATE ${PLPLOT_LIBRARY})
target_include_directories(arena_report SYSTEM PRIVATE ${PLPLOT_INCLUDE_DIR})
