find_program(NPM npm REQUIRED)
find_program(NODE node REQUIRED)

# npm installs beside its manifest, so the build works on a copy and the source tree stays clean.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
cmake_path(GET NODE PARENT_PATH node_folder)
add_custom_command(
  OUTPUT node_modules/.package-lock.json
  COMMAND ${CMAKE_COMMAND} -E copy ${here}/package.json ${here}/package-lock.json .
  COMMAND ${CMAKE_COMMAND} -E env --modify PATH=path_list_prepend:${node_folder}
    ${NPM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
  DEPENDS ${here}/package.json ${here}/package-lock.json
  COMMENT "Installing the page's npm packages")

file(GLOB page_sources CONFIGURE_DEPENDS src/*)
add_custom_command(
  OUTPUT page_files.cc
  COMMAND ${CMAKE_COMMAND} -E copy ${here}/bundle.mjs .
  COMMAND ${NODE} bundle.mjs ${here}/src page_files.cc
  DEPENDS ${page_sources} ${here}/bundle.mjs
    ${CMAKE_CURRENT_BINARY_DIR}/node_modules/.package-lock.json
  COMMENT "Bundling the page")

add_library(arena_page STATIC ${CMAKE_CURRENT_BINARY_DIR}/page_files.cc)
arena_compile_settings(arena_page)
