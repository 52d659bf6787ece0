# tree-sitter and its grammar of Python, built from the sources that their makers
# publish for Python. Distributions have no grammar.
set(LAUNCHLINT_TREE_SITTER ${PROJECT_BINARY_DIR}/tree-sitter CACHE PATH
    "Holds the two archives that cmake/tree-sitter.txt names")
set(parser ${PROJECT_BINARY_DIR}/tree-sitter/tree-sitter-0.24.0)
set(grammar ${PROJECT_BINARY_DIR}/tree-sitter/tree_sitter_python-0.23.6)

foreach(folder ${parser} ${grammar})
  cmake_path(GET folder FILENAME name)
  set(archive ${LAUNCHLINT_TREE_SITTER}/${name}.tar.gz)
  if(NOT EXISTS ${archive})
    launchlint_pip(download --no-deps --no-binary=tree-sitter,tree-sitter-python
                   --requirement ${CMAKE_CURRENT_LIST_DIR}/tree-sitter.txt
                   --dest ${LAUNCHLINT_TREE_SITTER})
  endif()
  if(NOT EXISTS ${folder})
    file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${PROJECT_BINARY_DIR}/tree-sitter)
  endif()
endforeach()

# The grammar's archive lacks the headers that it includes.
set(core ${parser}/tree_sitter/core/lib)
file(GLOB core_headers ${core}/src/*.h)
file(COPY ${core_headers} DESTINATION ${grammar}/src/tree_sitter)

add_library(launchlint-tree-sitter STATIC
  ${core}/src/lib.c ${grammar}/src/parser.c ${grammar}/src/scanner.c)
target_include_directories(launchlint-tree-sitter SYSTEM PUBLIC ${core}/include PRIVATE ${core}/src)
set_target_properties(launchlint-tree-sitter PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
