# Writes the source file that holds a game's table and its built-in content.
# Takes GAME, CONTENT (a folder) and OUTPUT.
file(GLOB_RECURSE names RELATIVE ${CONTENT} ${CONTENT}/*)
list(LENGTH names count)
set(files "")
foreach(name IN LISTS names)
  file(READ ${CONTENT}/${name} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND files "\n      {Slice::of(\"${name}\"sv), Slice::of(\"${escaped}\"sv)},")
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/table.cc.in ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
