// Indentation and comments in C-like source.
#pragma once

#include "ui/widgets/editor/scintilla.h"

namespace clscope {

// Indents from now on as the text does: with tabs, or with its step of spaces.
void adopt_indentation(QsciScintilla& view);

// After a key press that gave `typed`: a step in on the line after "{", and a step out for "}".
void indent_for_braces(QsciScintilla& view, const QString& typed);

// Puts "// " before the selected lines, or takes it away if they all have it.
void toggle_line_comments(QsciScintilla& view);

}  // namespace clscope
