// The loaded tables and their columns, with each column's type and range and a tick for linking it.
#pragma once

#include <QAbstractItemModel>
#include <string>
#include <vector>

#include "engine/table/table.h"

namespace clscope {

class ColumnsModel : public QAbstractItemModel {
  Q_OBJECT

 public:
  static constexpr int kTypeRole = Qt::UserRole;  // a table has its count of rows here
  static constexpr int kRangeRole = Qt::UserRole + 1;

  struct Entry {
    std::string name;
    TablePtr table;
    QString origin;
    std::vector<std::string> linked;
  };

  using QAbstractItemModel::QAbstractItemModel;

  void set_tables(std::vector<Entry> tables);
  // An empty `column` gives the table's own index.
  QModelIndex index_of(const std::string& table, const std::string& column) const;
  std::string table_of(const QModelIndex& index) const;
  std::string column_of(const QModelIndex& index) const;  // empty for a table

  QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
  QModelIndex parent(const QModelIndex& child) const override;
  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& /*parent*/ = {}) const override { return 1; }
  QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;

 Q_SIGNALS:
  void linked_changed(const std::string& table, const std::vector<std::string>& columns);

 private:
  bool is_unread(const QModelIndex& index) const;
  QVariant table_data(int row, int role) const;

  std::vector<Entry> tables_;
};

}  // namespace clscope
