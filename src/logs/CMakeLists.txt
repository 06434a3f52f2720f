find_package(simdjson REQUIRED)

finetooth_layer(logs
  SOURCES
    condition.cpp
    count.cpp
    format_access.cpp
    format_app.cpp
    format_json.cpp
    format_logfmt.cpp
    format_lustre.cpp
    format_pattern.cpp
    format_syslog.cpp
    formats.cpp
    groups.cpp
    incidents.cpp
    job.cpp
    keyed_parser.cpp
    line_cursor.cpp
    lustre_binary.cpp
    lustre_message.cpp
    parse.cpp
    parse_columns.cpp
    phrase.cpp
    record_table.cpp
    row_output.cpp
    shape.cpp
    show.cpp
    summary.cpp
    summary_scan.cpp
    summary_table.cpp
    summary_timeline.cpp
    tally.cpp
    template_model.cpp
    templates.cpp
    tidy.cpp
    time_parser.cpp
    time_steps.cpp
    timeline.cpp
    value.cpp
    wording.cpp
    words.cpp
  USES base storage table text dataset
  LIBRARIES simdjson::simdjson)
