# Builds the themes, the lenses, the demo and a terminal description into ASSETS_SOURCE.
find_program(COMPILE_RESOURCES glib-compile-resources REQUIRED)
find_program(TIC tic REQUIRED)

set(DIRECT_TERMINAL "${PROJECT_BINARY_DIR}/terminfo/coldread-direct")
add_custom_command(
  OUTPUT "${DIRECT_TERMINAL}"
  COMMAND "${CMAKE_COMMAND}" -E make_directory terminfo
  COMMAND "${TIC}" -x -I -0 -Q2 -q "${PROJECT_SOURCE_DIR}/src/ui/term/direct.ti" > "${DIRECT_TERMINAL}"
  DEPENDS src/ui/term/direct.ti
  VERBATIM)

file(GLOB_RECURSE ASSETS CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" themes/* lenses/* demo/*)
list(TRANSFORM ASSETS REPLACE "(.+)" "<file>\\1</file>" OUTPUT_VARIABLE ASSET_ELEMENTS)
list(JOIN ASSET_ELEMENTS "\n" ASSET_ELEMENTS)
file(CONFIGURE OUTPUT assets.xml CONTENT [[
<gresources><gresource prefix="/">
<file>terminfo/coldread-direct</file>
@ASSET_ELEMENTS@
</gresource></gresources>
]])

set(ASSETS_SOURCE "${PROJECT_BINARY_DIR}/assets.c")
add_custom_command(
  OUTPUT "${ASSETS_SOURCE}"
  COMMAND "${COMPILE_RESOURCES}" --generate-source --c-name=coldread "--target=${ASSETS_SOURCE}"
          "--sourcedir=${PROJECT_SOURCE_DIR}" "--sourcedir=${PROJECT_BINARY_DIR}" assets.xml
  DEPENDS ${ASSETS} "${DIRECT_TERMINAL}" "${PROJECT_BINARY_DIR}/assets.xml"
  VERBATIM)
set_source_files_properties("${ASSETS_SOURCE}" PROPERTIES COMPILE_OPTIONS -w)
