# What `cmake --install` lays out, and the .deb that CPack makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(share ${CMAKE_INSTALL_DATADIR}/reprise)
set(sdk_source ${share}/sdk)
set(config ${CMAKE_INSTALL_LIBDIR}/cmake/reprise)
set(top ${PROJECT_SOURCE_DIR})

foreach(part kernel replay client)
  set_target_properties(reprise_${part} PROPERTIES EXPORT_NAME ${part})
endforeach()
set_target_properties(reprise_c PROPERTIES EXPORT_NAME c)
install(TARGETS reprise_kernel reprise_replay reprise_client reprise_c EXPORT reprise-targets
  INCLUDES DESTINATION include)
install(EXPORT reprise-targets NAMESPACE reprise:: DESTINATION ${config})
configure_package_config_file(${top}/cmake/reprise-config.cmake.in reprise-config.cmake
  INSTALL_DESTINATION ${config} PATH_VARS sdk_source)
configure_file(${top}/cmake/uninstalled-config.cmake.in ${PROJECT_BINARY_DIR}/reprise-config.cmake @ONLY)
# It serves both. A cross build, which may be for 32 bits, compiles the SDK itself.
set(version_file ${PROJECT_BINARY_DIR}/reprise-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/reprise-config.cmake ${version_file} DESTINATION ${config})

install(DIRECTORY ${top}/client/include/ ${top}/sdk/include/ DESTINATION include)
install(DIRECTORY ${top}/replay DESTINATION include/reprise/detail FILES_MATCHING PATTERN *.h)
install(DIRECTORY ${top}/sim/kernel DESTINATION include/reprise/detail/sim
  FILES_MATCHING PATTERN *.h)

# A game's WebAssembly module, and any other cross build, compiles the SDK again.
install(FILES ${top}/CMakeLists.txt DESTINATION ${sdk_source})
install(DIRECTORY ${top}/client ${top}/cmake ${top}/replay ${top}/sdk DESTINATION ${sdk_source}
  PATTERN template EXCLUDE)
install(DIRECTORY ${top}/sim/kernel DESTINATION ${sdk_source}/sim)
foreach(folder ${sdk_source} include/reprise/detail)
  install(FILES ${top}/sim/games/builtin.h DESTINATION ${folder}/sim/games)
endforeach()

install(DIRECTORY ${top}/proto/reprise DESTINATION ${share}/proto)

# The manual, and what it links to, each where it is in the checkout.
foreach(file README.md CHANGELOG.md LICENSE environment.yml web/client/README.md web/sdk/README.md
    client/include/reprise/reprise.h sim/games/idle/content.schema.json)
  get_filename_component(folder ${file} DIRECTORY)
  install(FILES ${top}/${file} DESTINATION ${CMAKE_INSTALL_DOCDIR}/${folder})
endforeach()
install(DIRECTORY ${top}/csharp ${top}/docs ${top}/examples ${top}/proto TYPE DOC USE_SOURCE_PERMISSIONS
  REGEX "/(__pycache__|build|data|dist|generated|node_modules)$" EXCLUDE)

if(REPRISE_PROGRAM)
  install(TARGETS reprise)
  # scripts/web makes these, with tools that the rest of the build does without.
  foreach(file viewer.html reprise-sdk-${PROJECT_VERSION}.tgz reprise-client-${PROJECT_VERSION}.tgz)
    install(FILES ${PROJECT_BINARY_DIR}/${file} DESTINATION ${share} OPTIONAL)
  endforeach()
  install(FILES reprise.service DESTINATION lib/systemd/system)
  # Only in the .deb, since it lies outside any prefix. It may come to hold a password.
  install(FILES settings DESTINATION /etc/reprise PERMISSIONS OWNER_READ OWNER_WRITE
    COMPONENT settings EXCLUDE_FROM_ALL)
  set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} reprise ALL / ${PROJECT_BINARY_DIR} reprise settings /)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/conffiles)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:reprise>\" completion
    OUTPUT_FILE \"${CMAKE_CURRENT_BINARY_DIR}/completion\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/completion
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME reprise)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Reprise project")
set(CPACK_PACKAGE_DESCRIPTION
  "It verifies saves by playing them again, resolves bouts and time away, and\nrecords replays that re-run bit for bit. This is the program, the C library\nand the C++ SDK.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# A server needs none of these. They are for building a game.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "g++, cmake (>= 3.25), make, libexpected-dev, libhwy-dev, libxxhash-dev, nlohmann-json3-dev, libutfcpp-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "clang-19, lld-19, wasi-libc, libc++-19-dev-wasm32, libc++abi-19-dev-wasm32, libclang-rt-19-dev-wasm32, binaryen, xdg-utils")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
