# Writes OUTPUT from TEMPLATE, in which `files` and `count` are the files under FOLDER that are not
# hidden, as FileSlices.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*)
list(FILTER names EXCLUDE REGEX "(^|/)\\.")
list(LENGTH names count)
set(files "")
foreach(name IN LISTS names)
  string(APPEND files "\n      {Slice::of(\"${name}\"sv), Slice::of(")
  # In pieces, since MSVC takes no literal of over 16,380 bytes.
  file(SIZE ${FOLDER}/${name} size)
  foreach(offset RANGE 0 ${size} 4000)
    file(READ ${FOLDER}/${name} hex OFFSET ${offset} LIMIT 4000 HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND files "\n\"${escaped}\"")
  endforeach()
  string(APPEND files "sv)},")
endforeach()
configure_file(${TEMPLATE} ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
