// A tuning's trials as a table, the fastest first.
#pragma once

#include <QAbstractTableModel>

#include "engine/tune/tune_result.h"

namespace clscope {

class TrialsModel : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void set_result(std::shared_ptr<const TuneResult> result);

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  QString text_of(const Trial& trial, std::size_t column) const;

  std::shared_ptr<const TuneResult> result_;
  std::vector<const Trial*> rows_;
};

}  // namespace clscope
