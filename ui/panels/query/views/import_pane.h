// The Import tab: the import panel for one loaded table, or for a file that was refused.
#pragma once

#include <QWidget>
#include <optional>

#include "ui/panels/query/state/table_set.h"

class QComboBox;

namespace clscope {

class ImportPanel;

class ImportPane : public QWidget {
  Q_OBJECT

 public:
  explicit ImportPane(TableSet& tables, QWidget* parent = nullptr);

  void show_table(const std::string& name);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  struct Refusal {
    TableSource source;
    ImportError error;
  };

  void refresh();
  void load_with(const ImportOptions& options);

  TableSet& tables_;
  QComboBox* choice_;
  ImportPanel* panel_;
  std::string name_;
  std::optional<Refusal> refusal_;
};

}  // namespace clscope
