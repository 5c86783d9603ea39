// The editor's lexers, and its fonts and colours for the application's palette.
#pragma once

#include "ui/widgets/code_editor.h"
#include "ui/widgets/editor/scintilla.h"

namespace clscope {

// An error's indicator, margin marker and annotation style; a warning's are the next ones.
constexpr int kErrorIndicator = 8;
constexpr int kErrorMarker = 0;
constexpr int kErrorStyle = 200;

QsciLexer* make_lexer(CodeEditor::Language language, QObject* parent);

// The view must have the language's lexer.
void apply_colours(QsciScintilla& view, CodeEditor::Language language);

// Whether the lexer's style is that of a string or a comment.
bool is_prose(CodeEditor::Language language, int style);

}  // namespace clscope
