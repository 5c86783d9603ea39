// What each operator of a query did, in the run for the bounds and in the run for the exact answer.
#pragma once

#include <QAbstractTableModel>
#include <optional>
#include <vector>

#include "engine/query/results.h"

namespace clscope {

class ExplainModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Field : std::uint8_t {
    Run,
    Operator,
    RowsIn,
    Sure,
    Maybe,
    Refined,
    Bytes,
    Time,
    Bandwidth,
    Program,
    Detail
  };

  struct Step {
    QString run;  // "8 bits" or "exact"
    OperatorProfile profile;
    bool exact = false;
  };

  using QAbstractTableModel::QAbstractTableModel;

  void set_steps(std::vector<Step> steps);
  void set_bandwidth(std::optional<double> bytes_per_second);
  QString routine(int row) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : Detail + 1; }
  QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;

 private:
  QString text(const Step& step, int field) const;

  std::vector<Step> steps_;
  std::optional<double> bandwidth_;
};

}  // namespace clscope
