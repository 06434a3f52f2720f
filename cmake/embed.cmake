# finetooth_embed(FOLDER)
#
# Writes embedded_FOLDER.inc, with an entry {name, text} for each file in the folder.
function(finetooth_embed folder)
  # The folder's time tells of new files. CONFIGURE_DEPENDS would give every build something to do.
  file(GLOB files ${folder}/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder} ${files})
  set(entries "")
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded_${folder}.inc CONTENT "@entries@" @ONLY)
endfunction()
