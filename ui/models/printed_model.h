// The chosen lines of what a run printed, one to a row.
#pragma once

#include <QAbstractListModel>

#include "engine/workbench/results/printed_text.h"

namespace clscope {

class PrintedModel : public QAbstractListModel {
 public:
  // A view spends time and memory on every row.
  static constexpr std::size_t kMostRows = 1 << 18;

  using QAbstractListModel::QAbstractListModel;

  void show(PrintedLines lines);
  const PrintedLines& lines() const { return lines_; }

  int rowCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;

 private:
  PrintedLines lines_;
};

}  // namespace clscope
