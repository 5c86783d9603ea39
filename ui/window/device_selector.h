// The toolbar's box that shows the active device and lets the user pick another.
#pragma once

#include <QComboBox>

namespace clscope {

class DeviceChoice;

class DeviceSelector : public QComboBox {
 public:
  explicit DeviceSelector(DeviceChoice& choice);

 private:
  void refill();

  DeviceChoice& choice_;
};

}  // namespace clscope
