find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(LAUNCHLINT_LIT NAMES lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(launchlint-unit ${unit_sources})
target_link_libraries(launchlint-unit PRIVATE
  GTest::gtest_main
  launchlint-fix
  launchlint-gate
  launchlint-probe
  launchlint-report
)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LAUNCHLINT_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(check
  COMMAND ${LAUNCHLINT_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS launchlint launchlint-unit
  USES_TERMINAL)
if(TARGET launchlint-tidy)
  add_dependencies(check launchlint-tidy)
endif()

if(LAUNCHLINT_SANITIZE)
  add_subdirectory(fuzz)
endif()
