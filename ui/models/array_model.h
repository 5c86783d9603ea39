// A run's buffers as a table: side by side by index, or one of them in its rows and columns.
#pragma once

#include <QAbstractTableModel>
#include <memory>
#include <optional>

#include "engine/workbench/results/comparison.h"

namespace clscope {

class ArrayModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  // A view spends time and memory on every row, so a longer table is shown a stretch at a time.
  static constexpr std::size_t kMostRows = 1 << 18;

  using QAbstractTableModel::QAbstractTableModel;

  // `only` is an index into the arrays; without it all are shown, those that changed first.
  void show(std::shared_ptr<const std::vector<NamedArray>> arrays,
            std::shared_ptr<const Comparison> comparison, std::optional<std::size_t> only);

  // The cell of an element of the first array shown, after moving the stretch to it.
  QModelIndex reach(std::size_t element, std::size_t lane = 0);
  std::size_t first_row() const { return first_row_; }
  std::size_t all_rows() const { return all_rows_; }

  // In characters: the longest title or number; for a large table, the longest that its types can give.
  int widest_cell() const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  struct Column {
    const NamedArray* array;
    const ArrayComparison* compared;  // null without a comparison
    std::size_t lane;                 // in a grid, the number's place in its row
    bool shows_expected;
  };
  void add_columns(const NamedArray& array);

  std::shared_ptr<const std::vector<NamedArray>> arrays_;
  std::shared_ptr<const Comparison> comparison_;
  std::vector<Column> columns_;
  std::size_t grid_width_ = 0;  // elements to a row; 0 for a list
  std::size_t first_row_ = 0;
  std::size_t all_rows_ = 0;
};

}  // namespace clscope
