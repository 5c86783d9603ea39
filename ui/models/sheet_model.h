// Some of a sheet's rows, in the columns that have a title.
#pragma once

#include <QAbstractTableModel>

#include "engine/capture/views/sheets.h"

namespace clscope {

class SheetModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  using QAbstractTableModel::QAbstractTableModel;

  // The pointer keeps the sheet's capture alive.
  void set_rows(std::shared_ptr<const capture::Sheet> sheet, std::vector<capture::Index> rows);
  const std::vector<capture::Index>& rows() const { return rows_; }
  // Its place in the sheet.
  std::size_t sheet_column(int column) const {
    return column >= 0 && column < columnCount() ? columns_[column] : 0;
  }

  int rowCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
  }
  int columnCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
  }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  std::shared_ptr<const capture::Sheet> sheet_;
  std::vector<capture::Index> rows_;
  std::vector<std::size_t> columns_;
};

}  // namespace clscope
