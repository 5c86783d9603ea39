// The doctor's findings, each with its fix, as text that can be selected and copied.
#pragma once

#include <QTextEdit>
#include <vector>

#include "engine/devices/device_info.h"

namespace clscope {

class DoctorPanel : public QTextEdit {
  Q_OBJECT

 public:
  DoctorPanel();

  void show_findings(std::vector<Problem> findings, bool scanning);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void write_findings();

  std::vector<Problem> findings_;
  bool scanning_ = true;
};

}  // namespace clscope
