add_library(fuzz_targets STATIC fuzz/targets.c)
target_link_libraries(fuzz_targets PUBLIC ui)
target_include_directories(fuzz_targets PUBLIC .)

if(COLDREAD_FUZZ)
  add_executable(fuzz fuzz/main.c)
  target_link_libraries(fuzz PRIVATE fuzz_targets)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
  return()
endif()

# Only so that the compiler and clang-tidy see it in every build.
add_library(fuzz_main OBJECT fuzz/main.c)
target_link_libraries(fuzz_main PRIVATE fuzz_targets)

pkg_check_modules(TESTING REQUIRED IMPORTED_TARGET cmocka vterm)
file(GLOB SUPPORT_SOURCES CONFIGURE_DEPENDS support/*.c)
add_library(support STATIC ${SUPPORT_SOURCES})
target_link_libraries(support PUBLIC fuzz_targets demo PkgConfig::TESTING)
target_compile_definitions(support PUBLIC COLDREAD_BINARY="$<TARGET_FILE:coldread>" COLDREAD_SOURCE="${PROJECT_SOURCE_DIR}")
add_dependencies(support coldread)

set(SANITIZER_OPTIONS "LSAN_OPTIONS=print_suppressions=0:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp'"
                      "TSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/support/races.supp'")
file(GLOB TEST_SOURCES CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" core/*.c commands/*.c screen/*.c)
foreach(source ${TEST_SOURCES})
  string(REGEX REPLACE "(.+)/(.+)\\.c" "\\1_\\2" name "${source}")
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "${SANITIZER_OPTIONS}")
endforeach()
