execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOMINSIZE
  bindings/audit.cpp
  bindings/cluster.cpp
  bindings/job.cpp
  bindings/keywords.cpp
  bindings/logs.cpp
  bindings/module.cpp
  bindings/pickling.cpp
  bindings/rdd.cpp
  bindings/rdd_objects.cpp
  bindings/table.cpp
)
# Results print the command's summaries, but must not take on its compiler flags.
target_link_libraries(_core PRIVATE finetooth_api finetooth_rdd $<LINK_ONLY:finetooth_cli>)
target_include_directories(_core PRIVATE ${PROJECT_BINARY_DIR}/layers/cli/src)
target_compile_definitions(_core PRIVATE FINETOOTH_VERSION="${PROJECT_VERSION}")

# Outside a wheel the module lands among the sources, which makes python/ importable as it stands.
if(SKBUILD)
  set(package ${CMAKE_CURRENT_BINARY_DIR})
else()
  set(package ${CMAKE_CURRENT_SOURCE_DIR}/finetooth)
endif()
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
nanobind_add_stub(_core_stub
  MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package} DEPENDS _core)

add_custom_target(finetooth_python DEPENDS _core_stub finetooth_command)
add_dependencies(everything finetooth_python)

target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(SKBUILD)
  install(TARGETS _core DESTINATION finetooth COMPONENT python)
  install(FILES ${package}/_core.pyi DESTINATION finetooth COMPONENT python)
endif()
