#include "ui/window/edit_menu.h"

#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenuBar>

namespace clscope {

EditMenu::EditMenu(QWidget* parent) : QMenu(tr("&Edit"), parent) {
  add_entry(tr("&Undo"), QKeySequence::Undo, true);
  add_entry(tr("&Redo"), QKeySequence::Redo, true);
  addSeparator();
  add_entry(tr("Cu&t"), QKeySequence::Cut, true);
  add_entry(tr("&Copy"), QKeySequence::Copy, false);
  add_entry(tr("&Paste"), QKeySequence::Paste, true);
  add_entry(tr("Select &all"), QKeySequence::SelectAll, false);
  connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* focus) { follow_focus(focus); });
}

void EditMenu::add_entry(const QString& text, QKeySequence::StandardKey keys, bool changes_text) {
  QAction* entry = addAction(text + '\t' + QKeySequence(keys).toString(QKeySequence::NativeText), this,
                             [this, keys] { press(keys); });
  connect(this, &QMenu::aboutToShow, entry, [=, this] {
    entry->setEnabled(target_ != nullptr && (!changes_text || action_for(keys) != nullptr ||
                                             target_->testAttribute(Qt::WA_InputMethodEnabled)));
  });
}

void EditMenu::follow_focus(QWidget* focus) {
  if (focus == nullptr || qobject_cast<QMenuBar*>(focus) != nullptr || qobject_cast<QMenu*>(focus) != nullptr)
    return;
  target_ = focus;
  if (qobject_cast<QLineEdit*>(focus) != nullptr) focus->installEventFilter(this);
}

// A text field drops its selection when a key opens the menu bar, but keeps it for a popup.
bool EditMenu::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::FocusOut ||
      static_cast<QFocusEvent*>(event)->reason() != Qt::MenuBarFocusReason)
    return false;
  QFocusEvent for_popup(QEvent::FocusOut, Qt::PopupFocusReason);
  QApplication::sendEvent(watched, &for_popup);
  return true;
}

QAction* EditMenu::action_for(QKeySequence::StandardKey keys) const {
  for (QWidget* holder = target_; holder != nullptr && !holder->isWindow(); holder = holder->parentWidget()) {
    for (QAction* action : holder->actions()) {
      if (action->shortcuts().contains(QKeySequence(keys))) return action;
    }
  }
  return nullptr;
}

void EditMenu::press(QKeySequence::StandardKey keys) {
  if (target_ == nullptr) return;
  if (QAction* action = action_for(keys)) return action->trigger();
  const QKeyCombination combination = QKeySequence(keys)[0];
  QKeyEvent key_press(QEvent::KeyPress, combination.key(), combination.keyboardModifiers());
  QApplication::sendEvent(target_, &key_press);
}

}  // namespace clscope
