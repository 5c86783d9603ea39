#include "ui/models/sheet_model.h"

#include "engine/capture/views/wording.h"
#include "engine/text/utf8.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

using Kind = capture::SheetColumn::Kind;

QString cell_text(const capture::SheetColumn& column, std::size_t row) {
  if (column.text) return to_qt(printable_line(column.text(row)));
  const std::int64_t value = column.value(row);
  if (value == capture::kUnknown) return "–";
  switch (column.kind) {
    case Kind::Label:
      return to_qt(printable_line(column.labels[value]));
    case Kind::Instant:
      return to_qt(capture::instant_text(value));
    case Kind::Duration:
      return to_qt(capture::format_time(value));
    case Kind::Bytes:
      return bytes_text(value);
    case Kind::Flag:
      return value != 0 ? QObject::tr("yes") : QString();
    default:
      return QString::number(value);
  }
}

int sheet_alignment(const capture::SheetColumn& column) {
  return static_cast<int>(
      Qt::AlignVCenter |
      (column.kind == Kind::Label || column.kind == Kind::Flag ? Qt::AlignLeft : Qt::AlignRight));
}

}  // namespace

void SheetModel::set_rows(std::shared_ptr<const capture::Sheet> sheet, std::vector<capture::Index> rows) {
  beginResetModel();
  sheet_ = std::move(sheet);
  rows_ = std::move(rows);
  columns_.clear();
  for (std::size_t column = 0; column < sheet_->columns.size(); ++column) {
    if (!sheet_->columns[column].title.empty()) columns_.push_back(column);
  }
  endResetModel();
}

QVariant SheetModel::data(const QModelIndex& index, int role) const {
  const capture::SheetColumn& column = sheet_->columns[columns_[index.column()]];
  if (role == Qt::DisplayRole) return cell_text(column, rows_[index.row()]);
  if (role == Qt::ToolTipRole && column.kind == Kind::Label)
    return theme::plain_tooltip(cell_text(column, rows_[index.row()]));
  return role == Qt::TextAlignmentRole ? sheet_alignment(column) : QVariant();
}

QVariant SheetModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section >= columnCount()) return {};
  const capture::SheetColumn& column = sheet_->columns[columns_[section]];
  if (role == Qt::DisplayRole) return to_qt(column.title);
  return role == Qt::TextAlignmentRole ? sheet_alignment(column) : QVariant();
}

}  // namespace clscope
