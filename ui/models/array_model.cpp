#include "ui/models/array_model.h"

#include <algorithm>

#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr std::size_t kMostGridColumns = 16384;

}  // namespace

void ArrayModel::show(std::shared_ptr<const std::vector<NamedArray>> arrays,
                      std::shared_ptr<const Comparison> comparison, std::optional<std::size_t> only) {
  beginResetModel();
  arrays_ = std::move(arrays);
  comparison_ = std::move(comparison);
  columns_.clear();
  grid_width_ = all_rows_ = 0;
  if (arrays_ && only) {
    const NamedArray& array = arrays_->at(*only);
    const bool is_compared = comparison_ && comparison_->array(array.name) != nullptr;
    if (!is_compared && array.data.width * array.data.type.lanes <= kMostGridColumns)
      grid_width_ = array.data.width;
    add_columns(array);
  } else if (arrays_) {
    for (const int rank : {2, 1, 0}) {
      for (const NamedArray& array : *arrays_) {
        if ((array.changed() ? 2 : array.output ? 1 : 0) == rank) add_columns(array);
      }
    }
  }
  if (first_row_ >= all_rows_) first_row_ = 0;
  endResetModel();
}

void ArrayModel::add_columns(const NamedArray& array) {
  const ArrayComparison* expected = comparison_ ? comparison_->array(array.name) : nullptr;
  if (expected != nullptr && expected->expected.numbers() != array.data.numbers()) expected = nullptr;
  const std::size_t width = std::max<std::size_t>(grid_width_, 1);
  for (std::size_t lane = 0; lane < std::min(width * array.data.type.lanes, kMostGridColumns); ++lane) {
    columns_.push_back({&array, expected, lane, false});
    if (expected != nullptr) columns_.push_back({&array, expected, lane, true});
  }
  all_rows_ = std::max(all_rows_, array.data.elements() / width);
}

QModelIndex ArrayModel::reach(std::size_t element, std::size_t lane) {
  if (all_rows_ == 0) return {};
  const std::size_t width = std::max<std::size_t>(grid_width_, 1);
  const std::size_t row = std::min(element / width, all_rows_ - 1);
  if (row < first_row_ || row - first_row_ >= kMostRows) {
    beginResetModel();
    first_row_ = row - std::min(row, kMostRows / 2);
    endResetModel();
  }
  const auto column =
      std::ranges::find(columns_, element % width * columns_[0].array->data.type.lanes + lane, &Column::lane);
  return index(static_cast<int>(row - first_row_), static_cast<int>(column - columns_.begin()));
}

int ArrayModel::widest_cell() const {
  constexpr std::size_t kMostMeasuredCells = 2048;
  qsizetype widest = 0;
  const bool measures = all_rows_ * columns_.size() <= kMostMeasuredCells;
  for (int column = 0; column < columnCount(); ++column) {
    widest = std::max(widest, headerData(column, Qt::Horizontal, Qt::DisplayRole).toString().size());
    if (!measures) {
      widest = std::max<qsizetype>(
          widest, scalar_bytes(columns_[column].array->data.scalar(columns_[column].lane)) == 8 ? 22 : 13);
      continue;
    }
    for (int row = 0; row < rowCount(); ++row)
      widest = std::max(widest, index(row, column).data().toString().size());
  }
  return static_cast<int>(widest);
}

int ArrayModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(std::min(all_rows_ - first_row_, kMostRows));
}

int ArrayModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant ArrayModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  if (role == Qt::TextAlignmentRole) return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
  const Column& column = columns_[index.column()];
  const DataArray& actual = column.array->data;
  const std::size_t at =
      (first_row_ + index.row()) * std::max<std::size_t>(grid_width_, 1) * actual.type.lanes + column.lane;
  if (at >= actual.numbers()) return {};
  if (role == Qt::DisplayRole)
    return to_qt((column.shows_expected ? column.compared->expected : actual).text(at));
  if (role == Qt::ToolTipRole)
    return theme::plain_tooltip(to_qt(column.array->name + actual.place(at) + " = " + actual.text(at)));
  const bool differs =
      column.compared != nullptr &&
      !column.compared->tolerance.allows(at, actual.number(at), column.compared->expected.number(at));
  if (role == Qt::BackgroundRole && differs) return theme::background(theme::Tone::Error);
  if (role == Qt::ForegroundRole && differs) return theme::text(theme::Tone::Error);
  if (role == Qt::ForegroundRole && !column.array->output) return theme::muted_text();
  return {};
}

QVariant ArrayModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation == Qt::Vertical)
    return role == Qt::DisplayRole ? QString::number(first_row_ + section) : QVariant();
  if (section < 0 || section >= columnCount()) return {};
  const Column& column = columns_[section];
  const DataArray& data = column.array->data;
  if (role == Qt::ToolTipRole) {
    return tr("%1 of %2, %3")
        .arg(count_text(data.elements(), "element"), to_qt(data.type.name()),
             column.array->output ? tr("output") : tr("input"));
  }
  if (role != Qt::DisplayRole) return {};
  const std::string name =
      grid_width_ > 0 ? std::to_string(column.lane / data.type.lanes) : column.array->name;
  return column.shows_expected ? tr("expected")
                               : to_qt(name + data.type.lane_name(column.lane % data.type.lanes));
}

}  // namespace clscope
