// A push button that stands for an action: its short text, its tooltip and its enabled state.
#pragma once

class QAction;
class QPushButton;

namespace clscope {

QPushButton* button_for(QAction* action);

}  // namespace clscope
