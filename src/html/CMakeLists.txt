find_package(nlohmann_json REQUIRED)
find_package(inja REQUIRED)

# Every file in templates/ is built into the program, under its name.
finetooth_embed(templates)

finetooth_layer(html
  SOURCES
    audit_page.cpp
    audit_schemas.cpp
    audit_script_data.cpp
    audit_slices.cpp
    log_page.cpp
    page.cpp
  USES base table triage logs
  LIBRARIES pantor::inja
  # A page takes milliseconds to fill, but its template engine takes long to optimise.
  OPTIMISE -Og)
target_link_libraries(finetooth_html PUBLIC nlohmann_json::nlohmann_json)
target_include_directories(finetooth_html PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
