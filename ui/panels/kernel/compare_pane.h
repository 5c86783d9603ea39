// Chooses what a run is compared with, and shows the first and the largest difference of each output.
#pragma once

#include <QWidget>
#include <optional>

#include "engine/devices/device_info.h"
#include "engine/launch/launch.h"
#include "engine/workbench/results/run_result.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QListWidget;

namespace clscope {

class DeviceChoice;

class ComparePane : public QWidget {
  Q_OBJECT

 public:
  explicit ComparePane(DeviceChoice& devices, QWidget* parent = nullptr);

  // The expected values and the tolerance belong to the launch, which hears of each edit.
  void set_outputs(const QStringList& names, const Texts& expected);
  void set_tolerance(std::optional<double> tolerance);
  // Each throws an Error that says what is still to be filled in.
  void require_tolerance() const;
  std::optional<DeviceInfo> reference(const Launch& launch) const;
  void show_comparisons(const RunResult* result);

 Q_SIGNALS:
  void compare_requested();
  void expected_changed(const QString& buffer, const QString& text);
  void tolerance_changed(std::optional<double> tolerance);
  void number_activated(const QString& array, std::size_t index);

 private:
  void list_references();
  void show_fields();
  void show_expected();
  void add_comparison(const Comparison& comparison);
  std::optional<double> tolerance() const;

  DeviceChoice& devices_;
  std::vector<DeviceInfo> references_;
  Texts expected_texts_;
  QFormLayout* form_;
  QComboBox* reference_;
  QComboBox* output_;
  QLineEdit* expected_;
  QLineEdit* tolerance_;
  QListWidget* differences_;
};

}  // namespace clscope
