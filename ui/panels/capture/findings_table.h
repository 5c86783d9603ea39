// The findings, the costliest first.
#pragma once

#include <QTableView>

#include "ui/panels/capture/study.h"

class QStandardItemModel;

namespace clscope {

class EmptyState;

class FindingsTable : public QTableView {
  Q_OBJECT

 public:
  FindingsTable();

  void show_study(const CaptureStudy& study);
  void set_picked(Pick pick);

 Q_SIGNALS:
  void picked(clscope::Pick pick);
  void opened(clscope::Pick pick);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void fit_rows();

  QStandardItemModel* model_;
  EmptyState* empty_;
  Pick picked_;
};

}  // namespace clscope
