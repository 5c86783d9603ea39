// Copy, for a view whose selection is copied in a way of its own.
#pragma once

#include <functional>

class QWidget;

namespace clscope {

// On the usual key while the view has the focus, and as its context menu.
void offer_copy(QWidget* view, std::function<void()> copy);

}  // namespace clscope
