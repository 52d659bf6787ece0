launchlint_library(launchlint-probe . launchlint-model)
target_include_directories(launchlint-probe PUBLIC ${PROJECT_SOURCE_DIR})
launchlint_library(launchlint-plan plan launchlint-probe launchlint-judge)

# Neither of these links to CUDA: they find the driver and CUPTI when they run.
file(GLOB replay_sources CONFIGURE_DEPENDS replay/*.cpp)
add_executable(launchlint-replay ${replay_sources})
add_library(launchlint-watch MODULE watch/Injection.cpp)
foreach(target launchlint-replay launchlint-watch)
  target_link_libraries(${target} PRIVATE launchlint-probe)
  target_link_options(${target} PRIVATE LINKER:--gc-sections LINKER:--as-needed)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/launchlint
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/launchlint)
endforeach()
# The watched program may have an LLVM of its own.
target_link_options(launchlint-watch PRIVATE LINKER:--exclude-libs,ALL)
