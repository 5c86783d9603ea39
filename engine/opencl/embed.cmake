# Writes OUTPUT, a C++ file that holds the text of FILES (paths relative to ROOT).
set(text "#include \"engine/opencl/embedded_files.h\"\n\n")
string(APPEND text "const std::vector<clscope::EmbeddedFile>& clscope::embedded_files() {\n")
string(APPEND text "  static const std::vector<EmbeddedFile> files{\n")
foreach(path IN LISTS FILES)
  file(READ ${ROOT}/${path} content)
  string(APPEND text "{\"${path}\", R\"embedded(${content})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${text}  };\n  return files;\n}\n")
