# Instrumented code is slow to compile, so these layers are cut down to what the targets reach.
function(finetooth_keep_sources layer pattern)
  get_target_property(sources finetooth_${layer} SOURCES)
  list(FILTER sources INCLUDE REGEX "^(${pattern})\\.cpp$")
  set_target_properties(finetooth_${layer} PROPERTIES SOURCES "${sources}")
endfunction()

finetooth_keep_sources(audit "file_result|metrics|packed_sketch|serialisation")
finetooth_keep_sources(dataset "key_table|portable")
finetooth_keep_sources(delta ".*_actions|log_segment|snapshot")
finetooth_keep_sources(logs "format.*|lustre.*|.*_parser|phrase|shape|template_model|tidy|value")
finetooth_keep_sources(table "cell_text")
# These parse none of the input.
foreach(layer dataset storage)
  target_compile_options(finetooth_${layer} PRIVATE -O0 -g0 -fno-sanitize=all -ffunction-sections)
  set_target_properties(finetooth_${layer} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endforeach()
