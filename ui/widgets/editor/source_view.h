// The text area of a CodeEditor: QScintilla in the palette's colours, with completion.
#pragma once

#include <functional>

#include "ui/widgets/code_editor.h"
#include "ui/widgets/editor/scintilla.h"

class QCompleter;
class QLabel;
class QStringListModel;

namespace clscope {

class SourceView : public QsciScintilla {
 public:
  SourceView(CodeEditor::Language language, std::function<void()> submit, QWidget* parent);

  // For a text of that size: long lines are wrapped unless it is large.
  void fit_wrapping(qsizetype bytes);
  void set_placeholder(const QString& text);
  void set_completions(const QStringList& words);
  void show_markers(const QList<CodeMarker>& markers);

  // The byte position of a line and column from 1, kept within the line.
  int position_at(int line, int column) const;

 protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  int ask(unsigned message, int first = 0, int second = 0) const;
  void apply_palette();
  void fit_margin();
  QString word_before_cursor() const;
  void offer_completions(bool asked);
  void complete(const QString& word);

  CodeEditor::Language language_;
  std::function<void()> submit_;
  QLabel* placeholder_;
  QStringListModel* words_;
  QCompleter* completer_;
  bool tab_leaves_ = false;  // after Esc, so that the keyboard is never trapped
};

}  // namespace clscope
