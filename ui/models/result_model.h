// A result's rows as a table that asks for them only once they are looked at.
#pragma once

#include <QAbstractTableModel>
#include <QTimer>
#include <map>
#include <vector>

#include "engine/query/results.h"

namespace clscope {

// A Qt view spends memory and time on every row of its model, so the model is a window that slides
// over the result. A row's header is its number in the whole.
class ResultModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  static constexpr int kWindowRows = 1 << 16;
  static constexpr std::uint64_t kPageRows = 128;

  explicit ResultModel(QObject* parent = nullptr);

  void clear() { show_rows({}, 0); }
  // `first_rows` are those that are known already.
  void show_rows(std::vector<ResultColumn> columns, std::uint64_t count,
                 const std::vector<Row>& first_rows = {});
  // Each aggregate as its interval.
  void show_bounds(const Bounds& bounds);
  // The reply to rows_wanted().
  void supply(std::uint64_t first, std::vector<Row> rows);

  std::uint64_t total_rows() const { return total_rows_; }
  std::uint64_t first_row() const { return first_row_; }
  void slide_to(std::uint64_t first_row);
  std::size_t rows_held() const;
  bool is_waiting() const { return asked_ || ask_soon_.isActive(); }
  const std::vector<ResultColumn>& columns() const { return columns_; }

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;

 Q_SIGNALS:
  // One page at a time: nothing more is asked for until it is supplied.
  void rows_wanted(quint64 first, quint64 count);

 private:
  void keep_pages(const std::vector<Row>& rows, std::uint64_t count);
  void ask();

  std::vector<ResultColumn> columns_;
  std::uint64_t total_rows_ = 0;
  std::uint64_t first_row_ = 0;
  std::map<std::uint64_t, std::vector<Row>> pages_;
  std::vector<Row> high_;  // beside the pages, which then hold the low bounds
  mutable std::vector<std::uint64_t> wanted_;
  mutable QTimer ask_soon_;
  bool asked_ = false;
};

}  // namespace clscope
