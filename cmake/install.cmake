# The components "command" and "library". python/CMakeLists.txt has the third, for pip.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(modules finetooth_full_module finetooth_text_module)
set_target_properties(${modules} finetooth_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

if(SKBUILD)
  set(programs ${SKBUILD_SCRIPTS_DIR})
  set(share ${SKBUILD_DATA_DIR}/share)
  set(module_folder finetooth)
  # Where installers put packages, as seen from where they put commands. The last is for --target.
  set(python python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR})
  set(search ../lib/${python}/site-packages ../lib64/${python}/site-packages
             ../lib/${python}/dist-packages ..)
  list(TRANSFORM search APPEND /finetooth)
else()
  set(module_folder ${CMAKE_INSTALL_LIBDIR}/finetooth)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
    OUTPUT_VARIABLE search)
  string(APPEND search /finetooth)
  set(programs ${CMAKE_INSTALL_BINDIR})
  set(share ${CMAKE_INSTALL_DATADIR})
endif()
list(TRANSFORM search PREPEND $ORIGIN/)
set_target_properties(finetooth_command PROPERTIES INSTALL_RPATH "${search}")
install(TARGETS finetooth_command DESTINATION ${programs} COMPONENT command)
install(TARGETS ${modules} DESTINATION ${module_folder} COMPONENT command)
install(FILES src/cli/completions/finetooth.bash RENAME finetooth
  DESTINATION ${share}/bash-completion/completions COMPONENT command)
install(FILES src/cli/completions/finetooth.zsh RENAME _finetooth
  DESTINATION ${share}/zsh/site-functions COMPONENT command)
install(FILES src/cli/completions/finetooth.fish
  DESTINATION ${share}/fish/vendor_completions.d COMPONENT command)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/finetooth)
install(TARGETS finetooth_library EXPORT finetooth
  LIBRARY COMPONENT library
  FILE_SET HEADERS COMPONENT library)
install(EXPORT finetooth NAMESPACE finetooth:: FILE finetooth-config.cmake
  DESTINATION ${package_folder} COMPONENT library)
write_basic_package_version_file(finetooth-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/finetooth-config-version.cmake
  DESTINATION ${package_folder} COMPONENT library)
