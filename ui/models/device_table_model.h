// The devices of this machine and of imported reports, one to a row, in the order of a ranking.
#pragma once

#include <QAbstractTableModel>
#include <QColor>
#include <QStringList>
#include <vector>

#include "engine/devices/ranking.h"
#include "engine/devices/report/report.h"

namespace clscope {

QColor colour_of(const Fit& fit);

class DeviceTableModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Column : std::uint8_t {
    Use,
    Name,
    Fits,
    Type,
    Platform,
    Peak,
    Memory,
    Units,
    Clock,
    OpenCl,
    Cuda,
    Remark,
    ColumnCount
  };
  static constexpr int kSortRole = Qt::UserRole;

  using QAbstractTableModel::QAbstractTableModel;

  // In the order in which they were found.
  void set_devices(std::vector<ReportedDevice> devices);
  void set_rank_mode(RankMode mode);
  void set_active(const QStringList& ids);

  const ReportedDevice& device(int row) const { return found_[order_[static_cast<std::size_t>(row)]]; }

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;

 Q_SIGNALS:
  // The user ticked or unticked a device. The ticks change only through set_active().
  void active_requested(const QStringList& ids);

 private:
  void rank();

  std::vector<ReportedDevice> found_;
  std::vector<std::size_t> order_;
  RankMode mode_ = RankMode::Flops;
  QStringList active_;
};

}  // namespace clscope
