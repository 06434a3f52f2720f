# finetooth_precompile(TARGET [LEVEL])
#
# Gives the target precompiled.hpp. LEVEL, such as -Og, overrides the build's optimisation; each
# level needs a copy of its own.
function(finetooth_precompile target)
  set(headers finetooth_precompiled${ARGN})
  if(NOT TARGET ${headers})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
    add_library(${headers} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/precompiled.cpp)
    target_compile_options(${headers} PRIVATE ${ARGN})
    target_link_libraries(${headers} PRIVATE fmt::fmt Threads::Threads)
    target_precompile_headers(${headers} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
  endif()
  # A program would otherwise have -fPIE, and so could not use the copy.
  target_compile_options(${target} PRIVATE ${ARGN} $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-fPIC>)
  target_precompile_headers(${target} REUSE_FROM ${headers})
endfunction()
