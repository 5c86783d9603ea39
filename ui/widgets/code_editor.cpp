#include "ui/widgets/code_editor.h"

#include <QBoxLayout>
#include <QScopedValueRollback>

#include "ui/widgets/editor/find_bar.h"
#include "ui/widgets/editor/line_editing.h"
#include "ui/widgets/editor/source_view.h"

namespace clscope {

CodeEditor::CodeEditor(Language language, QWidget* parent)
    : QWidget(parent),
      view_(new SourceView(
          language, [this] { Q_EMIT submitted(); }, this)) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(view_);
  setFocusProxy(view_);
  view_->setAccessibleName(language == Language::Sql ? tr("SQL") : tr("Kernel source"));
  view_->setMinimumHeight(height_for_lines(1));
  connect(view_, &QsciScintilla::modificationChanged, this, &CodeEditor::modified_changed);
  connect(view_, &QsciScintilla::textChanged, this, [this, language] {
    if (setting_text_) return;
    if (language == Language::Sql && !markers_.isEmpty()) set_markers({});
    Q_EMIT text_changed();
    Q_EMIT text_edited();
  });
}

QString CodeEditor::text() const { return view_->text(); }

void CodeEditor::set_text(const QString& text) {
  replace_text(text);
  view_->SendScintilla(QsciScintilla::SCI_EMPTYUNDOBUFFER);
  view_->setEolMode(text.contains("\r\n") ? QsciScintilla::EolWindows : QsciScintilla::EolUnix);
  view_->setScrollWidth(1);
  view_->setCursorPosition(0, 0);
  mark_saved();
}

void CodeEditor::replace_text(const QString& text) {
  set_markers({});
  if (text == view_->text()) return;
  {
    const QScopedValueRollback setting(setting_text_, true);
    const int top = view_->firstVisibleLine();
    const int line = current_line();
    const bool read_only = view_->isReadOnly();
    const QByteArray bytes = text.toUtf8();
    view_->setReadOnly(false);
    view_->fit_wrapping(std::max<qsizetype>(bytes.size(), view_->length()));
    view_->SendScintilla(QsciScintilla::SCI_SETTARGETRANGE, 0UL, static_cast<long>(view_->length()));
    view_->SendScintilla(QsciScintilla::SCI_REPLACETARGET, static_cast<uintptr_t>(bytes.size()),
                         bytes.constData());
    view_->setReadOnly(read_only);
    view_->fit_wrapping(bytes.size());
    view_->SendScintilla(QsciScintilla::SCI_GOTOPOS, view_->position_at(line, view_->length() + 1));
    view_->setFirstVisibleLine(top);
    adopt_indentation(*view_);
  }
  Q_EMIT text_changed();
}

void CodeEditor::insert_text(const QString& text) { view_->replaceSelectedText(text); }
void CodeEditor::toggle_comment() { toggle_line_comments(*view_); }
bool CodeEditor::is_modified() const { return view_->isModified(); }
void CodeEditor::mark_saved() { view_->setModified(false); }
void CodeEditor::set_read_only(bool read_only) { view_->setReadOnly(read_only); }
void CodeEditor::set_placeholder(const QString& text) { view_->set_placeholder(text); }
void CodeEditor::set_completions(const QStringList& words) { view_->set_completions(words); }

void CodeEditor::set_markers(const QList<CodeMarker>& markers) {
  markers_ = markers;
  view_->show_markers(markers_);
}

void CodeEditor::mark_error(int byte_offset, int byte_length, const QString& message) {
  const int offset = std::clamp(byte_offset, 0, view_->length());
  const int line = static_cast<int>(view_->SendScintilla(QsciScintilla::SCI_LINEFROMPOSITION, offset)) + 1;
  set_markers({{line, offset - view_->position_at(line, 1) + 1, byte_length, message}});
}

void CodeEditor::go_to(int line, int column) {
  view_->SendScintilla(QsciScintilla::SCI_GOTOPOS, view_->position_at(line, column));
  view_->SendScintilla(QsciScintilla::SCI_VERTICALCENTRECARET);
}

int CodeEditor::current_line() const {
  int line = 0;
  int index = 0;
  view_->getCursorPosition(&line, &index);
  return line + 1;
}

int CodeEditor::height_for_lines(int lines) const {
  return lines * view_->textHeight(0) + 2 * view_->frameWidth() + 2;
}

void CodeEditor::show_find() {
  if (find_bar_ == nullptr) {
    find_bar_ = new FindBar(view_, this);
    layout()->addWidget(find_bar_);
  }
  find_bar_->open();
}

QWidget* CodeEditor::text_area() const { return view_; }

}  // namespace clscope
