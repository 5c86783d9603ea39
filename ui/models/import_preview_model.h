// A loaded table's first rows, under a row with each column's type that the user can change.
#pragma once

#include <QAbstractTableModel>

#include "engine/table/table.h"

namespace clscope {

class ImportPreviewModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  static constexpr int kTypeRow = 0;
  static constexpr int kPreviewRows = 100;

  using QAbstractTableModel::QAbstractTableModel;

  // Copies the first rows, so that a preview never keeps a large table alive. Null empties the model.
  void show_table(const Table* table);

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;

 Q_SIGNALS:
  void type_chosen(const QString& column, const QString& type);

 private:
  struct PreviewColumn {
    QString name;
    Type type = Type::Text;
    std::vector<std::optional<QString>> cells;
  };
  std::vector<PreviewColumn> columns_;
};

}  // namespace clscope
