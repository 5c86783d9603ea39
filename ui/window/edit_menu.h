// The Edit menu. Each editor and view handles its own editing keys, so the menu presses them.
#pragma once

#include <QKeySequence>
#include <QMenu>
#include <QPointer>

namespace clscope {

class EditMenu : public QMenu {
 public:
  explicit EditMenu(QWidget* parent);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void add_entry(const QString& text, QKeySequence::StandardKey keys, bool changes_text);
  void follow_focus(QWidget* focus);
  QAction* action_for(QKeySequence::StandardKey keys) const;
  void press(QKeySequence::StandardKey keys);

  QPointer<QWidget> target_;  // what had the focus before the menu bar took it
};

}  // namespace clscope
