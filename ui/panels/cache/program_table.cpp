#include "ui/panels/cache/program_table.h"

#include <QHeaderView>
#include <QSortFilterProxyModel>

#include "ui/models/cache_model.h"
#include "ui/widgets/theme.h"

namespace clscope {

ProgramTable::ProgramTable(QWidget* parent)
    : QTableView(parent), model_(new CacheModel(this)), sorted_(new QSortFilterProxyModel(this)) {
  sorted_->setSourceModel(model_);
  sorted_->setSortRole(CacheModel::kSortRole);
  sorted_->setSortCaseSensitivity(Qt::CaseInsensitive);
  sorted_->setFilterCaseSensitivity(Qt::CaseInsensitive);
  sorted_->setFilterKeyColumn(-1);

  setModel(sorted_);
  setAccessibleName("Cached programs");
  setSelectionBehavior(QAbstractItemView::SelectRows);
  setSortingEnabled(true);
  sortByColumn(CacheModel::LastUse, Qt::DescendingOrder);
  setShowGrid(false);
  setAlternatingRowColors(true);
  setWordWrap(false);
  setTextElideMode(Qt::ElideMiddle);
  setTabKeyNavigation(false);
  setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + theme::kMargin);
  horizontalHeader()->setHighlightSections(false);
  fit_columns();
}

// The two columns of long text share the room that the others leave.
void ProgramTable::fit_columns() {
  QHeaderView* header = horizontalHeader();
  header->setMinimumSectionSize(fontMetrics().averageCharWidth() * 6);
  header->setResizeContentsPrecision(500);
  for (int column = 0; column < CacheModel::ColumnCount; ++column) {
    if (column == CacheModel::Device || column == CacheModel::Options) {
      header->setSectionResizeMode(column, QHeaderView::Stretch);
    } else {
      resizeColumnToContents(column);
      const int most_letters = column == CacheModel::Routine ? 64 : 24;
      header->resizeSection(
          column, std::min(header->sectionSize(column), fontMetrics().averageCharWidth() * most_letters));
    }
  }
  header->resizeSection(CacheModel::Held,
                        fontMetrics().horizontalAdvance("program, binary, disk") + 2 * theme::kSpacing);
}

void ProgramTable::set_entries(const std::vector<CacheEntry>& entries) {
  const int rows_before = model_->rowCount();
  model_->set_entries(entries);
  if (model_->rowCount() > rows_before) fit_columns();
  if (rows_before == 0 && sorted_->rowCount() > 0) selectRow(0);
}

void ProgramTable::set_filter(const QString& text) { sorted_->setFilterFixedString(text); }

bool ProgramTable::is_empty() const { return model_->rowCount() == 0; }

const CacheEntry& ProgramTable::entry_at(const QModelIndex& shown) const {
  return model_->entry(sorted_->mapToSource(shown).row());
}

void ProgramTable::select(const std::string& key) {
  for (int row = 0; row < sorted_->rowCount(); ++row) {
    if (entry_at(sorted_->index(row, 0)).key == key) selectRow(row);
  }
}

const CacheEntry* ProgramTable::current_entry() const {
  const QItemSelectionModel* selection = selectionModel();
  if (!selection->hasSelection()) return nullptr;
  const QModelIndex current = selection->currentIndex();
  const QModelIndex shown =
      selection->isSelected(current) ? current : QModelIndex(selection->selection().first().topLeft());
  return shown.isValid() ? &entry_at(shown) : nullptr;
}

std::vector<std::string> ProgramTable::selected_keys() const {
  std::vector<std::string> keys;
  for (const QModelIndex& row : selectionModel()->selectedRows()) keys.push_back(entry_at(row).key);
  return keys;
}

}  // namespace clscope
