# What is installed, by component:
#   cli      the command line, with its manual page and completions
#   window   the window and its desktop files
#   arrow    the importer of Parquet and Arrow files, where it was built
#   library  the engine as a CMake package
#   bundle   the libraries that the command line needs, for the archive alone
set(desktop ${PROJECT_SOURCE_DIR}/resources/desktop)
set(share ${CMAKE_INSTALL_DATADIR})

# The command line describes itself.
set(cli $<TARGET_FILE:clscope-cli>)
add_custom_command(
  OUTPUT clscope-cli.1 clscope-cli.bash clscope-cli.zsh clscope-cli.fish
  COMMAND ${cli} manual > clscope-cli.1
  COMMAND ${cli} completion bash > clscope-cli.bash
  COMMAND ${cli} completion zsh > clscope-cli.zsh
  COMMAND ${cli} completion fish > clscope-cli.fish
  DEPENDS clscope-cli)
add_custom_target(manuals ALL DEPENDS clscope-cli.1 clscope-cli.bash clscope-cli.zsh clscope-cli.fish)
add_dependencies(programs manuals)

# The archive's libraries lie there. Where that folder is missing, the system's are used.
set(bundle_folder lib/clscope/bundled)
set(bundled_for)
foreach(program clscope-cli clscope-arrow)
  if(TARGET ${program})
    list(APPEND bundled_for ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${program})
    set_property(TARGET ${program} APPEND PROPERTY INSTALL_RPATH $ORIGIN/../${bundle_folder})
  endif()
endforeach()

# Unlike a RUNPATH, an RPATH also serves what the bundled libraries themselves need.
target_link_options(clscope-cli PRIVATE LINKER:--disable-new-dtags)

list(APPEND bundled_for ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/clscope-child)
set_property(TARGET clscope-child PROPERTY INSTALL_RPATH $ORIGIN/bundled)

set(made ${CMAKE_CURRENT_BINARY_DIR})
install(TARGETS clscope-cli COMPONENT cli)
install(TARGETS clscope-child DESTINATION lib/clscope COMPONENT cli)
install(FILES ${made}/clscope-cli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT cli)
install(FILES ${made}/clscope-cli.bash DESTINATION ${share}/bash-completion/completions RENAME clscope-cli COMPONENT cli)
install(FILES ${made}/clscope-cli.zsh DESTINATION ${share}/zsh/vendor-completions RENAME _clscope-cli COMPONENT cli)
install(FILES ${made}/clscope-cli.fish DESTINATION ${share}/fish/vendor_completions.d COMPONENT cli)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC COMPONENT cli)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright COMPONENT cli)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC COMPONENT cli)

if(CLSCOPE_WINDOW)
  configure_file(${desktop}/clscope.1.in clscope.1 @ONLY)
  install(TARGETS clscope COMPONENT window)
  install(FILES ${made}/clscope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT window)
  install(FILES ${desktop}/clscope.bash DESTINATION ${share}/bash-completion/completions RENAME clscope COMPONENT window)
  install(FILES ${desktop}/clscope.zsh DESTINATION ${share}/zsh/vendor-completions RENAME _clscope COMPONENT window)
  install(FILES ${desktop}/clscope.fish DESTINATION ${share}/fish/vendor_completions.d COMPONENT window)
  install(FILES ${desktop}/clscope.desktop DESTINATION ${share}/applications COMPONENT window)
  install(FILES ${desktop}/app.clscope.clscope.metainfo.xml DESTINATION ${share}/metainfo COMPONENT window)
  install(FILES ${desktop}/clscope.mime.xml DESTINATION ${share}/mime/packages RENAME clscope.xml COMPONENT window)
  install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/clscope.svg DESTINATION ${share}/icons/hicolor/scalable/apps COMPONENT window)
endif()

configure_file(bundle.cmake.in bundle.cmake @ONLY)
install(SCRIPT ${made}/bundle.cmake COMPONENT bundle EXCLUDE_FROM_ALL)

include(library.cmake)

# Otherwise CMake pads the search path with empty entries, which mean the current folder.
foreach(target clscope-cli clscope-child clscope-arrow clscope clscope_shared)
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  endif()
endforeach()
if(CLSCOPE_WINDOW)
  set_target_properties(clscope PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)  # for a Qt that is not the system's
endif()

include(cpack.cmake)
