# The command is a small program that loads one of two modules.
add_executable(finetooth_command main.cpp)
target_link_libraries(finetooth_command PRIVATE ${CMAKE_DL_LIBS})
# Unlike a RUNPATH, an RPATH also holds when a sanitiser calls dlopen for the program.
target_link_options(finetooth_command PRIVATE LINKER:--disable-new-dtags)
set_target_properties(finetooth_command PROPERTIES
  OUTPUT_NAME finetooth
  BUILD_RPATH ${CMAKE_CURRENT_BINARY_DIR})

foreach(name IN ITEMS full text)
  add_library(finetooth_${name}_module MODULE ${name}.cpp)
  target_link_libraries(finetooth_${name}_module PRIVATE finetooth_cli)
  target_link_options(finetooth_${name}_module PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(finetooth_${name}_module PROPERTIES PREFIX "" OUTPUT_NAME finetooth-${name})
  finetooth_precompile(finetooth_${name}_module -Og)
  add_dependencies(finetooth_command finetooth_${name}_module)
endforeach()
