// The Query page's messages, each with buttons for what can be done: one for tables, one for the query.
#pragma once

#include <QWidget>

#include "ui/panels/query/state/table_set.h"
#include "ui/widgets/theme.h"

namespace clscope {

class Exploration;
class MessageBar;

class Notices : public QWidget {
  Q_OBJECT

 public:
  Notices(EngineLink& link, TableSet& tables, Exploration& exploration, QWidget* parent = nullptr);

  void show_error(const QString& message);
  void offer_to_combine(const std::vector<std::string>& names);
  void clear();

 Q_SIGNALS:
  void import_options_wanted(const std::string& table);

 private:
  void show_warnings(const LoadedTable& table);
  void show_load_failure(const TableSource& source, const Failure& failure);
  void offer_reload(const TableSource& source);
  void show_query_failure(const Failure& failure);
  void add_fixes(const TableSource& source, const ImportWarning& problem);
  bool shows_table_error() const;

  EngineLink& link_;
  TableSet& tables_;
  Exploration& exploration_;
  MessageBar* table_bar_;
  MessageBar* query_bar_;
  std::string subject_;  // the table that table_bar_ is about
};

}  // namespace clscope
