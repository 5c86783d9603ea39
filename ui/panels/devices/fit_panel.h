// Will my kernel run there? Holds a launch or a capture against every device of the table, and lists the
// answers.
#pragma once

#include <QWidget>
#include <functional>
#include <map>

#include "engine/devices/report/report.h"
#include "engine/job/progress.h"

class QLabel;
class QPushButton;
class QTextEdit;

namespace clscope {

class EngineLink;
struct Launch;

class FitPanel : public QWidget {
  Q_OBJECT

 public:
  explicit FitPanel(EngineLink& link);

  void ask_for_file();
  void hold_file(const QString& path);
  void hold_launch(const Launch& launch);
  void set_devices(std::vector<ReportedDevice> devices);

  std::optional<Fit> fit_of(const DeviceInfo& device) const;

 Q_SIGNALS:
  void fits_changed();
  void failed(const QString& message);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  using Check = std::function<std::vector<Fit>(const std::vector<DeviceInfo>&, const Progress&)>;

  void hold(const QString& name, Check check);
  void check();
  void write_answers();

  EngineLink& link_;
  QLabel* subject_;
  QPushButton* clear_;
  QTextEdit* answers_;
  Check check_;
  std::vector<ReportedDevice> devices_;
  std::map<std::string, Fit> fits_;  // by device id
};

}  // namespace clscope
