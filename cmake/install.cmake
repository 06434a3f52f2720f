# The components "command" and "library". python/CMakeLists.txt has the third, for pip.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set_target_properties(finetooth_command finetooth_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

if(SKBUILD)
  set(programs ${SKBUILD_SCRIPTS_DIR})
  set(share ${SKBUILD_DATA_DIR}/share)
else()
  set(programs ${CMAKE_INSTALL_BINDIR})
  set(share ${CMAKE_INSTALL_DATADIR})
endif()
install(TARGETS finetooth_command DESTINATION ${programs} COMPONENT command)
install(FILES src/cli/completions/finetooth.bash RENAME finetooth
  DESTINATION ${share}/bash-completion/completions COMPONENT command)
install(FILES src/cli/completions/finetooth.zsh RENAME _finetooth
  DESTINATION ${share}/zsh/site-functions COMPONENT command)
install(FILES src/cli/completions/finetooth.fish
  DESTINATION ${share}/fish/vendor_completions.d COMPONENT command)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/finetooth)
install(TARGETS finetooth_library EXPORT finetooth
  LIBRARY COMPONENT library
  FILE_SET HEADERS COMPONENT library
  # For programs built with a CMake older than file sets.
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT finetooth NAMESPACE finetooth:: FILE finetooth-config.cmake
  DESTINATION ${package_folder} COMPONENT library)
write_basic_package_version_file(finetooth-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/finetooth-config-version.cmake
  DESTINATION ${package_folder} COMPONENT library)
