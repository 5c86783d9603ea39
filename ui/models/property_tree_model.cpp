#include "ui/models/property_tree_model.h"

#include <QFont>
#include <functional>
#include <unordered_set>

#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {

void PropertyTreeModel::set_devices(const std::vector<ReportedDevice>& devices) {
  beginResetModel();
  titles_.clear();
  for (const std::string& title : device_titles(devices)) titles_.append(to_qt(title));
  sheet_ = property_sheet(devices);
  apply_filter();
  endResetModel();
}

void PropertyTreeModel::set_filter(const QString& search, bool differences_only) {
  beginResetModel();
  search_ = search;
  differences_only_ = differences_only;
  apply_filter();
  endResetModel();
}

void PropertyTreeModel::apply_filter() {
  shown_.children = filtered(sheet_, search_.toStdString(), differences_only_ && device_count() > 1);
  parents_.clear();
  const std::function<void(const SheetRow&)> note_children = [&](const SheetRow& parent) {
    for (const SheetRow& child : parent.children) {
      parents_[&child] = &parent;
      note_children(child);
    }
  };
  note_children(shown_);
}

const SheetRow& PropertyTreeModel::row_at(const QModelIndex& index) const {
  return index.isValid() ? *static_cast<const SheetRow*>(index.constInternalPointer()) : shown_;
}

QString PropertyTreeModel::cell_text(const SheetRow& row, int column) const {
  if (column == 0) return to_qt(row.label);
  if (column > device_count()) return to_qt(column == device_count() + 1 ? row.name : row.meaning);
  if (row.cells.empty()) return {};
  return to_qt(row.cells[static_cast<std::size_t>(column - 1)].text);
}

QString PropertyTreeModel::text_of(const QModelIndexList& selection) const {
  std::unordered_set<const SheetRow*> selected;
  for (const QModelIndex& index : selection) selected.insert(&row_at(index));
  QString text;
  const std::function<void(const SheetRow&, bool)> add = [&](const SheetRow& row, bool wanted) {
    wanted = wanted || selected.contains(&row);
    if (wanted) {
      QStringList cells;
      for (int column = 0; column <= device_count() + 1; ++column) cells.append(cell_text(row, column));
      text += cells.join('\t').trimmed() + '\n';
    }
    for (const SheetRow& child : row.children) add(child, wanted);
  };
  add(shown_, false);
  return text;
}

QModelIndex PropertyTreeModel::index(int row, int column, const QModelIndex& parent) const {
  if (!hasIndex(row, column, parent)) return {};
  return createIndex(row, column, &row_at(parent).children[static_cast<std::size_t>(row)]);
}

QModelIndex PropertyTreeModel::parent(const QModelIndex& child) const {
  const SheetRow* row = child.isValid() ? parents_.at(&row_at(child)) : &shown_;
  if (row == &shown_) return {};
  return createIndex(static_cast<int>(row - parents_.at(row)->children.data()), 0, row);
}

int PropertyTreeModel::rowCount(const QModelIndex& parent) const {
  return parent.column() > 0 ? 0 : static_cast<int>(row_at(parent).children.size());
}

int PropertyTreeModel::columnCount(const QModelIndex& /*parent*/) const { return device_count() + 3; }

QVariant PropertyTreeModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const SheetRow& row = row_at(index);
  const int column = index.column();
  const bool is_value = column > 0 && column <= device_count() && !row.cells.empty();
  const SheetCell* cell = is_value ? &row.cells[static_cast<std::size_t>(column - 1)] : nullptr;
  switch (role) {
    case Qt::DisplayRole:
      return cell_text(row, column);
    case Qt::ToolTipRole: {
      QStringList lines{cell != nullptr ? cell_text(row, column) : to_qt(row.name),
                        cell != nullptr ? "" : to_qt(row.meaning)};
      if (cell != nullptr && !cell->failed && cell->raw != cell->text && row.children.empty())
        lines.append(to_qt(cell->raw));
      lines.removeAll("");
      return lines.isEmpty() ? QVariant() : theme::plain_tooltip(lines.join('\n'));
    }
    case Qt::FontRole:
      return row.cells.empty() ? theme::heading_font() : QVariant();
    case Qt::ForegroundRole:
      if (cell != nullptr && cell->failed) return theme::text(theme::Tone::Error);
      return column > device_count() ? theme::muted_text() : QVariant();
    case Qt::BackgroundRole:
      return is_value && row.differs && !differences_only_ ? theme::background(theme::Tone::Note)
                                                           : QVariant();
    default:
      return {};
  }
}

QVariant PropertyTreeModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
    return {};
  const QString title =
      (QStringList{"Property"} + titles_ + QStringList{"OpenCL name", "Meaning"}).value(section);
  return role == Qt::DisplayRole ? title : theme::plain_tooltip(title);
}

}  // namespace clscope
