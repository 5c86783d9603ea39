// Chooses what a run is compared with, and shows the first and the largest difference of each output.
#pragma once

#include <QWidget>
#include <optional>

#include "engine/devices/device_info.h"
#include "engine/workbench/results/comparison.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QListWidget;

namespace clscope {

class DeviceChoice;

struct CompareRequest {
  std::optional<DeviceInfo> device;
  std::map<std::string, std::string> expected;  // without a device
  double tolerance = kDefaultTolerance;
};

class ComparePane : public QWidget {
  Q_OBJECT

 public:
  explicit ComparePane(DeviceChoice& devices, QWidget* parent = nullptr);

  void set_outputs(const QStringList& names);
  // Throws an Error that says what is still to be filled in.
  CompareRequest request() const;
  void show_comparison(const Comparison* comparison);

 Q_SIGNALS:
  void compare_requested();
  void number_activated(const QString& array, std::size_t index);

 private:
  void list_references();
  void show_fields();

  DeviceChoice& devices_;
  std::vector<DeviceInfo> references_;
  QFormLayout* form_;
  QComboBox* reference_;
  QComboBox* output_;
  QLineEdit* expected_;
  QLineEdit* tolerance_;
  QListWidget* differences_;
};

}  // namespace clscope
