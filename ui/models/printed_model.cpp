#include "ui/models/printed_model.h"

#include "ui/models/console_model.h"
#include "ui/widgets/theme.h"

namespace clscope {

void PrintedModel::show(PrintedLines lines) {
  beginResetModel();
  lines_ = std::move(lines);
  endResetModel();
}

int PrintedModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(std::min(lines_.chosen.size(), kMostRows));
}

QVariant PrintedModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  if (role == Qt::FontRole) return theme::fixed_font();
  return role == Qt::DisplayRole ? line_cell_text(lines_[index.row()]) : QVariant();
}

}  // namespace clscope
