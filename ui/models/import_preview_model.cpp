#include "ui/models/import_preview_model.h"

#include "engine/text/utf8.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {

void ImportPreviewModel::show_table(const Table* table) {
  constexpr std::size_t kMostCells = 20'000;
  constexpr std::size_t kLongestCell = 200;
  beginResetModel();
  columns_.clear();
  for (std::size_t i = 0; table != nullptr && i < table->columns.size(); ++i) {
    PreviewColumn column{to_qt(table->columns[i].name), table->columns[i].type};
    const auto rows =
        std::min<std::uint64_t>({table->rows, kPreviewRows, kMostCells / table->columns.size() + 1});
    for (std::uint64_t row = 0; row < rows; ++row) {
      const Value value = table->cell(row, i);
      column.cells.push_back(
          is_null(value) ? std::nullopt
                         : std::optional(to_qt(printable_line(to_text(value).substr(0, kLongestCell)))));
    }
    columns_.push_back(std::move(column));
  }
  endResetModel();
}

int ImportPreviewModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() || columns_.empty() ? 0 : static_cast<int>(columns_[0].cells.size()) + 1;
}

int ImportPreviewModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant ImportPreviewModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const PreviewColumn& column = columns_[index.column()];
  if (index.row() == kTypeRow)
    return role == Qt::DisplayRole || role == Qt::EditRole ? to_qt(type_name(column.type)) : QVariant();
  const std::optional<QString>& cell = column.cells[index.row() - 1];
  if (role == Qt::DisplayRole) return cell.value_or("NULL");
  if (role == Qt::ForegroundRole && !cell) return theme::muted_text();
  if (role == Qt::TextAlignmentRole && column.type <= Type::Float)
    return (Qt::AlignRight | Qt::AlignVCenter).toInt();
  return {};
}

QVariant ImportPreviewModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (role != Qt::DisplayRole) return {};
  if (orientation == Qt::Horizontal) return section < columnCount() ? columns_[section].name : QVariant();
  return section == kTypeRow ? tr("Type") : QString::number(section);
}

Qt::ItemFlags ImportPreviewModel::flags(const QModelIndex& index) const {
  return QAbstractTableModel::flags(index) | (index.row() == kTypeRow ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

bool ImportPreviewModel::setData(const QModelIndex& index, const QVariant& value, int role) {
  if (index.row() != kTypeRow || role != Qt::EditRole || value == data(index, role)) return false;
  Q_EMIT type_chosen(columns_[index.column()].name, value.toString());
  return true;
}

}  // namespace clscope
