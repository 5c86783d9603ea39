// The strip under an editor that finds text as it is typed.
#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;
class QsciScintilla;

namespace clscope {

class FindBar : public QWidget {
 public:
  FindBar(QsciScintilla* view, QWidget* parent);

  // Starts from the selected text, if any.
  void open();

 protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  enum class Direction { Here, Next, Previous };
  void find(Direction direction);
  void dismiss();

  QsciScintilla* view_;
  QLineEdit* text_;
  QLabel* count_;
};

}  // namespace clscope
