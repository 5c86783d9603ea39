#include "ui/widgets/action_button.h"

#include <QAction>
#include <QPushButton>

namespace clscope {

QPushButton* button_for(QAction* action) {
  auto* button = new QPushButton(action->iconText());
  button->setToolTip(action->toolTip());
  button->setEnabled(action->isEnabled());
  QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
  QObject::connect(action, &QAction::enabledChanged, button, &QPushButton::setEnabled);
  return button;
}

}  // namespace clscope
