#include "ui/models/columns_model.h"

#include <algorithm>

#include "ui/models/value_text.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

// A table's index has the id 0, and a column's the row of its table plus one.
bool is_table(const QModelIndex& index) { return index.internalId() == 0; }

QString full_range(const Table& table, std::size_t column) {
  const Value low = table.min(column);
  const Value high = table.max(column);
  if (is_null(low)) return ColumnsModel::tr("no values");
  return std::is_eq(compare(low, high))
             ? readable_text(low)
             : ColumnsModel::tr("%1 to %2").arg(readable_text(low), readable_text(high));
}

QString short_range(const Table& table, std::size_t index) {
  const Column& column = table.columns[index];
  if (column.nulls == table.rows) return full_range(table, index);
  if (column.dictionary && column.dictionary->size() > 1)
    return count_text(column.dictionary->size(), "value");
  if (column.type == Type::Timestamp &&
      to_double(table.max(index)) - to_double(table.min(index)) > 2 * kMicrosecondsPerDay) {
    return ColumnsModel::tr("%1 to %2")
        .arg(cell_text(table.min(index)).section('T', 0, 0), cell_text(table.max(index)).section('T', 0, 0));
  }
  return column.type == Type::Float ? interval_text(table.min(index), table.max(index))
                                    : full_range(table, index);
}

}  // namespace

void ColumnsModel::set_tables(std::vector<Entry> tables) {
  beginResetModel();
  tables_ = std::move(tables);
  endResetModel();
}

QModelIndex ColumnsModel::index_of(const std::string& table, const std::string& column) const {
  const auto entry = std::ranges::find(tables_, table, &Entry::name);
  if (entry == tables_.end()) return {};
  const QModelIndex top = index(static_cast<int>(entry - tables_.begin()), 0);
  const std::vector<Column>& columns = entry->table->columns;
  const auto found = std::ranges::find(columns, column, &Column::name);
  return found == columns.end() ? top : index(static_cast<int>(found - columns.begin()), 0, top);
}

std::string ColumnsModel::table_of(const QModelIndex& index) const {
  if (!index.isValid()) return {};
  return tables_[is_table(index) ? index.row() : index.internalId() - 1].name;
}

std::string ColumnsModel::column_of(const QModelIndex& index) const {
  if (!index.isValid() || is_table(index)) return {};
  const Table& table = *tables_[index.internalId() - 1].table;
  return is_unread(index) ? table.unread_columns[index.row() - table.columns.size()]
                          : table.columns[index.row()].name;
}

// Those follow the columns that have been read.
bool ColumnsModel::is_unread(const QModelIndex& index) const {
  return index.isValid() && !is_table(index) &&
         index.row() >= std::ssize(tables_[index.internalId() - 1].table->columns);
}

QModelIndex ColumnsModel::index(int row, int column, const QModelIndex& parent) const {
  if (!hasIndex(row, column, parent)) return {};
  return createIndex(row, column, parent.isValid() ? static_cast<quintptr>(parent.row()) + 1 : 0);
}

QModelIndex ColumnsModel::parent(const QModelIndex& child) const {
  return !child.isValid() || is_table(child) ? QModelIndex()
                                             : index(static_cast<int>(child.internalId() - 1), 0);
}

int ColumnsModel::rowCount(const QModelIndex& parent) const {
  if (!parent.isValid()) return static_cast<int>(tables_.size());
  if (!is_table(parent)) return 0;
  const Table& table = *tables_[parent.row()].table;
  return static_cast<int>(table.columns.size() + table.unread_columns.size());
}

QVariant ColumnsModel::table_data(int row, int role) const {
  const Entry& entry = tables_[row];
  if (role == Qt::DisplayRole) return cell_text(entry.name);
  if (role == kTypeRole) return count_text(entry.table->rows, "row");
  if (role == kRangeRole) return row == 0 && entry.name != "t" ? tr("also called t") : QString();
  if (role == Qt::ToolTipRole) return theme::plain_tooltip(entry.origin);
  return {};
}

QVariant ColumnsModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  if (is_table(index)) return table_data(index.row(), role);
  if (is_unread(index)) {
    if (role == Qt::DisplayRole) return cell_text(column_of(index));
    if (role == Qt::CheckStateRole) return Qt::Unchecked;
    return role == kRangeRole ? tr("not read yet") : QVariant();
  }
  const Entry& entry = tables_[index.internalId() - 1];
  const Column& column = entry.table->columns[index.row()];
  if (role == Qt::DisplayRole) return cell_text(column.name);
  if (role == kTypeRole) return to_qt(type_name(column.type));
  if (role == kRangeRole) return short_range(*entry.table, index.row());
  if (role == Qt::CheckStateRole)
    return std::ranges::count(entry.linked, column.name) > 0 ? Qt::Checked : Qt::Unchecked;
  if (role != Qt::ToolTipRole && role != Qt::AccessibleDescriptionRole) return {};
  QString facts =
      tr("%1: %2, %3\n%4, stored in %5 a row")
          .arg(cell_text(column.name), to_qt(type_name(column.type)), full_range(*entry.table, index.row()),
               count_text(column.nulls, "NULL"), count_text(column.bits(), "bit"));
  if (role == Qt::AccessibleDescriptionRole) return facts;
  return theme::plain_tooltip(facts +
                              tr("\nClick for its histogram; tick to add it to the linked histograms."));
}

bool ColumnsModel::setData(const QModelIndex& index, const QVariant& value, int role) {
  if (role != Qt::CheckStateRole || !index.isValid() || is_table(index)) return false;
  Entry& entry = tables_[index.internalId() - 1];
  const std::string name = column_of(index);
  std::erase(entry.linked, name);
  if (value.toInt() == Qt::Checked) entry.linked.push_back(name);
  Q_EMIT dataChanged(index, index, {Qt::CheckStateRole});
  Q_EMIT linked_changed(entry.name, entry.linked);
  return true;
}

Qt::ItemFlags ColumnsModel::flags(const QModelIndex& index) const {
  if (is_unread(index)) return Qt::NoItemFlags;
  const Qt::ItemFlags flags = QAbstractItemModel::flags(index);
  return index.isValid() && !is_table(index) ? flags | Qt::ItemIsUserCheckable : flags;
}

}  // namespace clscope
