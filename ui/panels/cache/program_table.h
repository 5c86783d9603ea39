// The cache's entries as a table to sort, filter and select in.
#pragma once

#include <QTableView>
#include <string>
#include <vector>

class QSortFilterProxyModel;

namespace clscope {

class CacheModel;
struct CacheEntry;

class ProgramTable : public QTableView {
 public:
  explicit ProgramTable(QWidget* parent = nullptr);

  // Keeps the selection; selects the first row if there were none.
  void set_entries(const std::vector<CacheEntry>& entries);
  void set_filter(const QString& text);
  bool is_empty() const;  // whatever the filter

  void select(const std::string& key);
  const CacheEntry* current_entry() const;  // null without a selection
  std::vector<std::string> selected_keys() const;

 private:
  const CacheEntry& entry_at(const QModelIndex& shown) const;
  void fit_columns();

  CacheModel* model_;
  QSortFilterProxyModel* sorted_;
};

}  // namespace clscope
