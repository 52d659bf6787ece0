# Z3 as its makers publish it for Python; distributions' builds are too old for
# products of sizes. A copy goes into lib/launchlint, beside the program.
set(z3_version 5.5)
set(z3_environment ${PROJECT_BINARY_DIR}/z3-${z3_version})
set(LAUNCHLINT_Z3 "" CACHE PATH "Holds include/z3.h and lib/libz3.so.${z3_version}")

# pip has put it on the prefix path if it is building the wheel.
find_path(z3_root lib/libz3.so.${z3_version} NO_CACHE NO_DEFAULT_PATH
          HINTS ${LAUNCHLINT_Z3} ${CMAKE_PREFIX_PATH} ${z3_environment}/packages PATH_SUFFIXES z3)
if(NOT z3_root)
  launchlint_pip(install --only-binary=:all: --target ${z3_environment}/packages
                 z3-solver==${z3_version}.0.0)
  set(z3_root ${z3_environment}/packages/z3)
endif()

file(COPY ${z3_root}/lib/libz3.so.${z3_version} DESTINATION ${PROJECT_BINARY_DIR}/lib/launchlint)
add_library(launchlint-z3 SHARED IMPORTED GLOBAL)
set_target_properties(launchlint-z3 PROPERTIES
  IMPORTED_LOCATION ${PROJECT_BINARY_DIR}/lib/launchlint/libz3.so.${z3_version}
  INTERFACE_INCLUDE_DIRECTORIES ${z3_root}/include)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib/launchlint")
