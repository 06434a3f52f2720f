find_package(CLI11 REQUIRED)

finetooth_layer(cli
  SOURCES
    all_commands.cpp
    audit_command.cpp
    audit_flags.cpp
    audit_summary.cpp
    cli11.cpp
    command_line.cpp
    common_flags.cpp
    completions.cpp
    console.cpp
    findings_summary.cpp
    interrupt.cpp
    logs_command.cpp
    logs_screen.cpp
    logs_summary_screen.cpp
    progress_bar.cpp
    python_handover.cpp
    usage.cpp
    verbatim_options.cpp
  USES api
  OPTIMISE -Og)
finetooth_embed(completions)
set_source_files_properties(completions.cpp
  PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(finetooth_cli PUBLIC CLI11::CLI11)
# CLI11 is compiled once and lightly optimised: it would otherwise cost ten seconds a file.
target_compile_definitions(finetooth_cli PUBLIC CLI11_COMPILE)

set_source_files_properties(command_line.cpp
  PROPERTIES COMPILE_DEFINITIONS FINETOOTH_VERSION="${PROJECT_VERSION}")

add_subdirectory(program)
