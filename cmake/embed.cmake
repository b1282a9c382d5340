# Writes OUTPUT from TEMPLATE, in which `files` and `count` are the files under FOLDER that are not
# hidden, as FileSlices.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*)
list(FILTER names EXCLUDE REGEX "(^|/)\\.")
list(LENGTH names count)
set(files "")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND files "\n      {Slice::of(\"${name}\"sv), Slice::of(\"${escaped}\"sv)},")
endforeach()
configure_file(${TEMPLATE} ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
