#include "ui/widgets/editor/line_editing.h"

#include <algorithm>

namespace clscope {
namespace {

constexpr int kDefaultStep = 2;
constexpr int kLinesToLookAt = 500;

bool opens_block(const QString& line) { return line.section("//", 0, 0).trimmed().endsWith('{'); }

int leading_blanks(const QString& line) {
  return static_cast<int>(std::ranges::find_if_not(line, [](QChar letter) { return letter.isSpace(); }) -
                          line.begin());
}

}  // namespace

void adopt_indentation(QsciScintilla& view) {
  view.setIndentationsUseTabs(false);
  view.setIndentationWidth(kDefaultStep);
  for (int line = 1; line < std::min(view.lines(), kLinesToLookAt); ++line) {
    const int step = view.indentation(line);
    if (step == 0 || step > 8 || !opens_block(view.text(line - 1))) continue;
    view.setIndentationsUseTabs(view.text(line).startsWith('\t'));
    view.setIndentationWidth(step);
    return;
  }
}

void indent_for_braces(QsciScintilla& view, const QString& typed) {
  int line = 0;
  int index = 0;
  view.getCursorPosition(&line, &index);
  if (typed == "\r" && line > 0 && opens_block(view.text(line - 1)) &&
      !view.text(line).trimmed().startsWith('}')) {
    view.setIndentation(line, view.indentation(line - 1) + view.indentationWidth());
    const QString text = view.text(line).remove('\r').remove('\n');
    view.setCursorPosition(line, leading_blanks(text));
  } else if (typed == "}" && view.text(line).trimmed() == "}") {
    const long brace = view.positionFromLineIndex(line, index - 1);
    view.SendScintilla(QsciScintilla::SCI_COLOURISE, 0UL, brace + 1);  // only braces of one style match
    const long opening =
        view.SendScintilla(QsciScintilla::SCI_BRACEMATCH, static_cast<unsigned long>(brace), 0L);
    if (opening < 0) return;
    int opening_line = 0;
    view.lineIndexFromPosition(static_cast<int>(opening), &opening_line, &index);
    // A signature's last line may be indented far more than its body.
    view.setIndentation(line,
                        std::min(view.indentation(opening_line),
                                 std::max(view.indentation(opening_line + 1) - view.indentationWidth(), 0)));
  }
}

void toggle_line_comments(QsciScintilla& view) {
  int first = 0;
  int last = 0;
  int start = 0;
  int end = 0;
  view.getSelection(&first, &start, &last, &end);
  if (first < 0) {
    view.getCursorPosition(&first, &start);
    last = first;
  } else if (end == 0 && last > first) {
    --last;
  }
  QList<int> lines;
  bool all_commented = true;
  int column = INT_MAX;
  for (int line = first; line <= last; ++line) {
    const QString text = view.text(line);
    if (text.trimmed().isEmpty()) continue;
    lines << line;
    all_commented = all_commented && text.trimmed().startsWith("//");
    column = std::min(column, leading_blanks(text));
  }
  view.beginUndoAction();
  for (const int line : lines) {
    const QString text = view.text(line);
    const int at = all_commented ? leading_blanks(text) : column;
    const long from = view.positionFromLineIndex(line, at);
    const long removed = !all_commented ? 0 : text.mid(at).startsWith("// ") ? 3 : 2;
    const QByteArray added = all_commented ? "" : "// ";
    // Unlike inserting, replacing the target keeps the selection.
    view.SendScintilla(QsciScintilla::SCI_SETTARGETRANGE, static_cast<unsigned long>(from), from + removed);
    view.SendScintilla(QsciScintilla::SCI_REPLACETARGET, static_cast<uintptr_t>(added.size()),
                       added.constData());
  }
  view.endUndoAction();
}

}  // namespace clscope
