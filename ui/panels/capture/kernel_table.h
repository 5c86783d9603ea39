// The kernels with their summed times, alone or beside those of another capture.
#pragma once

#include <QTableView>

#include "ui/panels/capture/study.h"

class QStandardItemModel;

namespace clscope {

class EngineLink;

class KernelTable : public QTableView {
  Q_OBJECT

 public:
  explicit KernelTable(EngineLink& link);

  // With `other`, both captures count whole.
  void show_capture(const capture::CapturePtr& capture, capture::Span within,
                    const capture::CapturePtr& other);

 Q_SIGNALS:
  // A kernel stands for its first launch that has a snapshot.
  void picked(clscope::Pick pick);
  void opened(clscope::Pick pick);

 private:
  Pick pick_at(const QModelIndex& index) const;

  EngineLink& link_;
  QStandardItemModel* model_;
};

}  // namespace clscope
