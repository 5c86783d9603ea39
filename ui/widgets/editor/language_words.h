// The words of OpenCL C and SQL that are highlighted and completed, separated by blanks.
#pragma once

#include "ui/widgets/code_editor.h"

namespace clscope {

struct LanguageWords {
  QByteArray keywords;
  QByteArray types;
  QByteArray functions;
};

const LanguageWords& words_of(CodeEditor::Language language);

}  // namespace clscope
