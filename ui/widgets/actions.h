// Actions that a page shows both in its menu and as a button.
#pragma once

#include <QAction>
#include <functional>

namespace clscope {

// `short_text` is the button's.
inline QAction* make_action(QObject* owner, const QString& text, const QString& short_text,
                            const QString& tooltip, const std::function<void()>& work) {
  auto* action = new QAction(text, owner);
  action->setIconText(short_text);
  action->setToolTip(tooltip);
  QObject::connect(action, &QAction::triggered, owner, work);
  return action;
}

inline QAction* make_action(QObject* owner, const QString& text, const QKeySequence& keys,
                            const QString& tooltip = {}) {
  auto* action = new QAction(text, owner);
  action->setShortcut(keys);
  const bool names_keys = !keys.isEmpty() && !tooltip.isEmpty();
  action->setToolTip(names_keys ? tooltip + " (" + keys.toString(QKeySequence::NativeText) + ")" : tooltip);
  return action;
}

}  // namespace clscope
