# CMake includes this after each project().
if(BUGMAP_PROJECT_INCLUDE)
  include("${BUGMAP_PROJECT_INCLUDE}")
endif()

# The project's -Werror holds for edits too. Only the warnings that the lack of optimisation causes are left out.
set(bugmap_flags --coverage -O0 -g1 -fno-lto -U_FORTIFY_SOURCE -Wno-inline -Wno-disabled-optimization)
if(NOT bugmap_included)
  set(bugmap_included TRUE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${bugmap_flags}>")
  add_link_options(--coverage "${CMAKE_CURRENT_LIST_DIR}/crash_handler.o")
endif()

# The end of the rule comes after whatever options the project sets.
string(REPLACE ";" " " bugmap_flags "${bugmap_flags}")
foreach(bugmap_rule CMAKE_C_COMPILE_OBJECT CMAKE_CXX_COMPILE_OBJECT)
  if(DEFINED ${bugmap_rule} AND NOT "${${bugmap_rule}}" MATCHES "--coverage")
    string(APPEND ${bugmap_rule} " ${bugmap_flags}")
  endif()
endforeach()

foreach(bugmap_language C CXX)
  if(CMAKE_${bugmap_language}_COMPILER_ID)
    file(WRITE "${CMAKE_CURRENT_LIST_DIR}/compiler"
      "${CMAKE_${bugmap_language}_COMPILER_ID}\n${CMAKE_${bugmap_language}_COMPILER_VERSION}\n${CMAKE_${bugmap_language}_COMPILER}\n${CMAKE_${bugmap_language}_FLAGS}")
  endif()
endforeach()
