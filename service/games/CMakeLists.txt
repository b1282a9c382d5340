# Every folder here is a game's extension. It gives reprise_service a definition of
# reprise::NAME::extension().
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM lists REPLACE "/.*" "" OUTPUT_VARIABLE games)
set(REPRISE_EXTENSIONS ${games} CACHE INTERNAL "")

set(declarations "")
set(extensions "")
foreach(game IN LISTS games)
  add_subdirectory(${game})
  string(APPEND declarations "namespace reprise::${game} {\nExtension extension();\n}\n")
  string(APPEND extensions "${game}::extension(), ")
endforeach()
configure_file(builtin_extensions.cc.in builtin_extensions.cc @ONLY)
target_sources(reprise_service PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/builtin_extensions.cc)
