# The package for find_package(launchlint), and the `package` target's archive.
install(FILES ${CMAKE_CURRENT_LIST_DIR}/launchlint-config.cmake DESTINATION lib/cmake/launchlint)

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME launchlint-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
