# Runs a command of pip's, in an environment of the build's own.
function(launchlint_pip)
  set(environment ${PROJECT_BINARY_DIR}/pip)
  if(NOT EXISTS ${environment}/bin/pip)
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    execute_process(COMMAND ${Python3_EXECUTABLE} -m venv ${environment} COMMAND_ERROR_IS_FATAL ANY)
  endif()
  # A pip that is building the wheel has set the paths to its own packages and backend.
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env --unset=PYTHONPATH --unset=_PYPROJECT_HOOKS_BACKEND_PATH
            --unset=PEP517_BACKEND_PATH
            ${environment}/bin/pip --quiet --disable-pip-version-check ${ARGN}
    COMMAND_ERROR_IS_FATAL ANY)
endfunction()
