#include "ui/models/result_model.h"

#include <QSize>
#include <algorithm>

#include "ui/models/value_text.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr std::size_t kMostPages = 32;
constexpr std::size_t kMostWanted = 3;  // a fast scroll leaves pages behind that nobody waits for

QVariant alignment_of(Type type) {
  return int(Qt::AlignVCenter | (is_number(type) ? Qt::AlignRight : Qt::AlignLeft));
}

}  // namespace

ResultModel::ResultModel(QObject* parent) : QAbstractTableModel(parent) {
  ask_soon_.setSingleShot(true);
  connect(&ask_soon_, &QTimer::timeout, this, &ResultModel::ask);
}

void ResultModel::keep_pages(const std::vector<Row>& rows, std::uint64_t count) {
  total_rows_ = count;
  first_row_ = 0;
  pages_.clear();
  wanted_.clear();
  asked_ = false;
  for (std::uint64_t first = 0; first < rows.size() && pages_.size() < kMostPages; first += kPageRows) {
    const std::uint64_t end = std::min(first + kPageRows, count);
    if (end > rows.size()) break;
    pages_[first / kPageRows].assign(rows.data() + first, rows.data() + end);
  }
}

void ResultModel::show_rows(std::vector<ResultColumn> columns, std::uint64_t count,
                            const std::vector<Row>& first_rows) {
  beginResetModel();
  columns_ = std::move(columns);
  high_.clear();
  keep_pages(first_rows, count);
  endResetModel();
}

void ResultModel::show_bounds(const Bounds& bounds) {
  beginResetModel();
  columns_ = bounds.columns;
  high_ = bounds.high;
  keep_pages(bounds.low, std::min<std::uint64_t>(bounds.low.size(), kMostPages * kPageRows));
  endResetModel();
}

void ResultModel::supply(std::uint64_t first, std::vector<Row> rows) {
  const std::uint64_t page = first / kPageRows;
  pages_[page] = std::move(rows);
  if (pages_.size() > kMostPages) {
    const bool front_is_further = page - pages_.begin()->first > pages_.rbegin()->first - page;
    pages_.erase(front_is_further ? pages_.begin() : std::prev(pages_.end()));
  }
  asked_ = false;
  const std::uint64_t begin = std::max(first, first_row_);
  const std::uint64_t end = std::min(first + kPageRows, first_row_ + rowCount());
  if (begin < end && !columns_.empty()) {
    Q_EMIT dataChanged(index(static_cast<int>(begin - first_row_), 0),
                       index(static_cast<int>(end - 1 - first_row_), columnCount() - 1));
  }
  ask();
}

void ResultModel::ask() {
  std::erase_if(wanted_, [this](std::uint64_t page) { return pages_.contains(page); });
  if (asked_ || wanted_.empty()) return;
  asked_ = true;
  const std::uint64_t first = wanted_.back() * kPageRows;
  Q_EMIT rows_wanted(first, std::min(kPageRows, total_rows_ - first));
}

void ResultModel::slide_to(std::uint64_t first_row) {
  first_row = std::min(first_row, total_rows_ - rowCount());
  if (std::exchange(first_row_, first_row) == first_row) return;
  Q_EMIT headerDataChanged(Qt::Vertical, 0, rowCount() - 1);
  Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

std::size_t ResultModel::rows_held() const {
  std::size_t rows = 0;
  for (const auto& page : pages_) rows += page.second.size();
  return rows;
}

int ResultModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(std::min<std::uint64_t>(total_rows_, kWindowRows));
}

int ResultModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant ResultModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const ResultColumn& column = columns_[index.column()];
  if (role == Qt::TextAlignmentRole) return alignment_of(column.type);
  if (role != Qt::DisplayRole && role != Qt::ToolTipRole && role != Qt::ForegroundRole) return {};

  const std::uint64_t row = first_row_ + index.row();
  const auto page = pages_.find(row / kPageRows);
  if (page == pages_.end() || row % kPageRows >= page->second.size()) {
    if (page == pages_.end() && (wanted_.empty() || wanted_.back() != row / kPageRows)) {
      wanted_.push_back(row / kPageRows);
      if (wanted_.size() > kMostWanted) wanted_.erase(wanted_.begin());
      ask_soon_.start(0);
    }
    return role == Qt::DisplayRole ? QStringLiteral("…") : QVariant();
  }
  const Value& value = page->second[row % kPageRows][index.column()];
  const bool bounded = !high_.empty() && column.aggregate;
  if (role == Qt::ForegroundRole) return is_null(value) || bounded ? theme::muted_text() : QVariant();
  QString text = column.type == Type::Timestamp ? readable_text(value) : cell_text(value);
  if (bounded) text = interval_text(value, high_[row][index.column()]);
  if (role == Qt::DisplayRole) return text;
  return text.size() > 16 ? theme::plain_tooltip(text) : QVariant();
}

QVariant ResultModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation == Qt::Vertical) {
    if (role == Qt::TextAlignmentRole) return alignment_of(Type::Integer);
    if (role == Qt::ForegroundRole) return theme::muted_text();
    // The grid sets this header's size itself; without a hint, each reset would measure 200 row numbers.
    if (role == Qt::SizeHintRole) return QSize(1, 1);
    return role == Qt::DisplayRole ? count_text(first_row_ + section + 1) : QVariant();
  }
  if (section < 0 || section >= columnCount()) return {};
  const ResultColumn& column = columns_[section];
  if (role == Qt::TextAlignmentRole) return alignment_of(column.type);
  if (role == Qt::ToolTipRole)
    return theme::plain_tooltip(cell_text(column.name) + ": " + to_qt(type_name(column.type)));
  return role == Qt::DisplayRole ? cell_text(column.name) : QVariant();
}

}  // namespace clscope
