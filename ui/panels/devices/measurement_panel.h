// Measures the selected devices, and shows their figures as a list beside a chart.
#pragma once

#include <QWidget>
#include <map>
#include <vector>

#include "engine/devices/overhead.h"
#include "engine/devices/report/report.h"

class QLabel;
class QProgressBar;
class QPushButton;
class QTreeWidget;

namespace clscope {

class ChartView;
class EngineLink;

class MeasurementPanel : public QWidget {
  Q_OBJECT

 public:
  explicit MeasurementPanel(EngineLink& link);

  void show_devices(std::vector<ReportedDevice> devices);
  // Measures the shown devices that are on this machine.
  void measure();

 Q_SIGNALS:
  void measured(const std::string& id, const clscope::Measurements& figures);
  void failed(const QString& message);

 private:
  void show_progress(const QString& stage, double fraction);
  void end_run(const QString& note);
  void refresh();
  std::vector<ReportedDevice> with_partial_figures() const;

  EngineLink& link_;
  QPushButton* button_;
  QProgressBar* bar_;
  QLabel* note_;
  QTreeWidget* topics_;
  ChartView* chart_;

  std::vector<ReportedDevice> devices_;
  bool running_ = false;
  std::map<std::string, Measurements> partial_;  // by device id, of the run in progress
  std::map<std::string, Overhead> overheads_;
};

}  // namespace clscope
