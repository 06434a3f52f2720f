# finetooth_layer(NAME SOURCES file... [USES layer...] [LIBRARIES target...] [OPTIMISE level])
#
# Makes src/NAME a library. It sees its own headers and those of the layers that it uses, through a
# folder of links, so an include that points the wrong way does not compile.
function(finetooth_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "OPTIMISE" "SOURCES;USES;LIBRARIES")
  set(view ${PROJECT_BINARY_DIR}/layers/${name}/src)
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${name} SYMBOLIC)
  list(TRANSFORM layer_USES PREPEND finetooth_)

  add_library(finetooth_${name} STATIC ${layer_SOURCES})
  target_include_directories(finetooth_${name} PUBLIC ${view} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(finetooth_${name}
    PUBLIC ${layer_USES} fmt::fmt Threads::Threads PRIVATE ${layer_LIBRARIES})
  finetooth_precompile(finetooth_${name} ${layer_OPTIMISE})
endfunction()
