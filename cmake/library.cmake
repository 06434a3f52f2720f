# libfinetooth: the public API as one shared library. The layers' dependencies stay private to it.

add_library(finetooth_library SHARED $<TARGET_OBJECTS:finetooth_api>)
add_library(finetooth::finetooth ALIAS finetooth_library)
target_link_libraries(finetooth_library PRIVATE finetooth_api)
target_compile_features(finetooth_library PUBLIC cxx_std_23)
file(GLOB public_headers include/finetooth/*.hpp)
target_sources(finetooth_library PUBLIC FILE_SET HEADERS BASE_DIRS include FILES ${public_headers})
set_target_properties(finetooth_library PROPERTIES
  OUTPUT_NAME finetooth
  EXPORT_NAME finetooth
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# The sources that define what include/finetooth declares. All others hide their symbols.
set_target_properties(finetooth_api PROPERTIES CXX_VISIBILITY_PRESET default)
set_property(SOURCE src/base/error.cpp src/table/table.cpp src/triage/finding.cpp
  DIRECTORY src/base src/table src/triage
  APPEND PROPERTY COMPILE_OPTIONS -fvisibility=default)
target_link_options(finetooth_library PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
