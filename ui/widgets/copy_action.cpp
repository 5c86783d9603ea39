#include "ui/widgets/copy_action.h"

#include <QAction>
#include <QWidget>

namespace clscope {

void offer_copy(QWidget* view, std::function<void()> copy) {
  auto* action = new QAction(QWidget::tr("Copy"), view);
  action->setShortcut(QKeySequence::Copy);
  action->setShortcutContext(Qt::WidgetShortcut);
  QObject::connect(action, &QAction::triggered, view, std::move(copy));
  view->addAction(action);
  view->setContextMenuPolicy(Qt::ActionsContextMenu);
}

}  // namespace clscope
