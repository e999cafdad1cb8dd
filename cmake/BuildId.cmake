# Script: writes OUTPUT, which defines sc_build_id as a digest of the files named in LIST.
file(STRINGS ${LIST} files ENCODING UTF-8)
set(digests "")
foreach(path IN LISTS files)
  file(SHA256 ${path} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 id "${digests}")
file(WRITE ${OUTPUT} "const char sc_build_id[] = \"${id}\";\n")
