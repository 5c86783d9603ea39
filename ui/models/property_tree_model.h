// The properties of one device or of several as a tree: groups, properties, and the entries of lists.
#pragma once

#include <QAbstractItemModel>
#include <QStringList>
#include <unordered_map>
#include <vector>

#include "engine/devices/report/property_sheet.h"

namespace clscope {

// The columns are the label, a value for each device, the OpenCL name and the meaning.
class PropertyTreeModel : public QAbstractItemModel {
  Q_OBJECT

 public:
  using QAbstractItemModel::QAbstractItemModel;

  void set_devices(const std::vector<ReportedDevice>& devices);
  // `differences_only` counts where there are two devices or more.
  void set_filter(const QString& search, bool differences_only);

  int device_count() const { return static_cast<int>(titles_.size()); }
  // These rows and all below them, in the tree's order, with tabs between the cells.
  QString text_of(const QModelIndexList& selection) const;

  QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
  QModelIndex parent(const QModelIndex& child) const override;
  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  void apply_filter();
  const SheetRow& row_at(const QModelIndex& index) const;
  QString cell_text(const SheetRow& row, int column) const;

  QStringList titles_;
  std::vector<SheetRow> sheet_;
  QString search_;
  bool differences_only_ = false;
  SheetRow shown_;  // the invisible root
  std::unordered_map<const SheetRow*, const SheetRow*> parents_;
};

}  // namespace clscope
