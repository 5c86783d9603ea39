// The table of devices. A click uses a device, ticks use several, and the selection is what the tabs show.
#pragma once

#include <QTableView>
#include <vector>

#include "ui/models/device_table_model.h"

class QSortFilterProxyModel;

namespace clscope {

class DeviceChoice;

class DeviceTable : public QTableView {
  Q_OBJECT

 public:
  explicit DeviceTable(DeviceChoice& choice);

  // Both keep the selection.
  void set_devices(std::vector<ReportedDevice> devices);
  void set_rank_mode(RankMode mode);

  void select_devices(const QStringList& ids);
  // In the order of the rows.
  std::vector<ReportedDevice> selected_devices() const;

  // Makes the selected devices that can be used the active ones.
  void use_selected();

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

 Q_SIGNALS:
  void selection_changed();
  void sorted_by_column();

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  const ReportedDevice& device_at(int row) const;
  void show_active();
  void rearrange(const std::function<void()>& change);
  int height_of_rows(int rows) const;

  DeviceChoice& choice_;
  DeviceTableModel* model_;
  QSortFilterProxyModel* sorted_;
  QStringList wanted_;  // the user's selection; while it is empty, the active device is selected
  bool rearranging_ = false;
};

}  // namespace clscope
