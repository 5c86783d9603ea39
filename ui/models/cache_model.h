// The entries of both cache levels as a table. Updates keep the rows, and so the selection, in place.
#pragma once

#include <QAbstractTableModel>
#include <vector>

#include "engine/cache/cache_listing.h"

namespace clscope {

class CacheModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Column { Routine, Device, Precision, Options, Size, BuildTime, Hits, LastUse, Held, ColumnCount };
  static constexpr int kSortRole = Qt::UserRole;  // sizes and times as numbers

  using QAbstractTableModel::QAbstractTableModel;

  void set_entries(const std::vector<CacheEntry>& entries);
  const CacheEntry& entry(int row) const { return entries_[static_cast<std::size_t>(row)]; }

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  std::vector<CacheEntry> entries_;
};

}  // namespace clscope
