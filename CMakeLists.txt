cmake_minimum_required(VERSION 3.20)
project(coldread VERSION 1.0.0 DESCRIPTION "Terminal console for reviewing an AI pipeline's findings" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(COLDREAD_TESTS "Build the tests, which need cmocka and libvterm" OFF)
option(COLDREAD_FUZZ "Build the fuzzers, which need clang" OFF)
option(COLDREAD_WERROR "Treat warnings as errors" OFF)
set(COLDREAD_SANITIZE "" CACHE STRING "Sanitizers, as in address,undefined")

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wno-format-nonliteral
                    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= $<$<BOOL:${COLDREAD_WERROR}>:-Werror>)
if(COLDREAD_SANITIZE)
  add_compile_options(-fsanitize=${COLDREAD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${COLDREAD_SANITIZE})
endif()
if(COLDREAD_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(CORE REQUIRED IMPORTED_TARGET gio-2.0>=2.70 gmodule-no-export-2.0 libgit2>=1.5 libcjson nettle)
pkg_check_modules(CURSES REQUIRED IMPORTED_TARGET ncursesw>=6.1)
pkg_check_modules(ICU REQUIRED icu-i18n)
string(REGEX MATCH "^[0-9]+" ICU_MAJOR "${ICU_VERSION}")
if(APPLE)
  set(ICU_LIBRARY "${ICU_LIBDIR}/libicui18n.${ICU_MAJOR}.dylib")
else()
  set(ICU_LIBRARY "libicui18n.so.${ICU_MAJOR}")
endif()

include(cmake/Assets.cmake)

file(GLOB_RECURSE CORE_SOURCES CONFIGURE_DEPENDS src/core/*.c)
add_library(core STATIC ${CORE_SOURCES} ${ASSETS_SOURCE})
target_include_directories(core PUBLIC src)
target_include_directories(core SYSTEM PRIVATE ${ICU_INCLUDE_DIRS})
target_compile_definitions(core PUBLIC _GNU_SOURCE GIT_DEPRECATE_HARD COLDREAD_VERSION="${PROJECT_VERSION}"
                                PRIVATE COLDREAD_ICU_LIBRARY="${ICU_LIBRARY}")
target_link_libraries(core PUBLIC PkgConfig::CORE m)

file(GLOB_RECURSE UI_SOURCES CONFIGURE_DEPENDS src/ui/*.c)
add_library(ui STATIC ${UI_SOURCES})
target_link_libraries(ui PUBLIC core PkgConfig::CURSES)

file(GLOB DEMO_SOURCES CONFIGURE_DEPENDS src/demo/*.c)
add_library(demo STATIC ${DEMO_SOURCES})
target_link_libraries(demo PUBLIC core)

file(GLOB CLI_SOURCES CONFIGURE_DEPENDS src/cli/*.c)
add_executable(coldread ${CLI_SOURCES})
target_link_libraries(coldread PRIVATE ui demo)

include(cmake/Install.cmake)
if(COLDREAD_TESTS OR COLDREAD_FUZZ)
  enable_testing()
  add_subdirectory(tests)
endif()
