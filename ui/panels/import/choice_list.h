// A combo box that leaves the wheel to what scrolls around it, since each choice reads the file again.
#pragma once

#include <QComboBox>
#include <QWheelEvent>

namespace clscope {

class ChoiceList : public QComboBox {
 public:
  explicit ChoiceList(QWidget* parent = nullptr) : QComboBox(parent) { setFocusPolicy(Qt::StrongFocus); }

 protected:
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

}  // namespace clscope
