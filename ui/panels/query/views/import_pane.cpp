#include "ui/panels/query/views/import_pane.h"

#include <QBoxLayout>
#include <QComboBox>

#include "ui/panels/import/import_panel.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {

ImportPane::ImportPane(TableSet& tables, QWidget* parent)
    : QWidget(parent), tables_(tables), choice_(new QComboBox), panel_(new ImportPanel) {
  choice_->setAccessibleName(tr("The table whose import is shown"));
  choice_->setToolTip(choice_->accessibleName());
  choice_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(theme::kSpacing, theme::kSpacing, theme::kSpacing, theme::kSpacing);
  layout->addWidget(choice_, 0, Qt::AlignLeft);
  layout->addWidget(panel_, 1);

  connect(choice_, &QComboBox::textActivated, this,
          [this](const QString& name) { show_table(name.toStdString()); });
  connect(panel_, &ImportPanel::options_changed, this, &ImportPane::load_with);
  connect(&tables, &TableSet::tables_changed, this, &ImportPane::refresh);
  connect(&tables, &TableSet::loaded, this, [this](const LoadedTable& table) {
    if (refusal_ && refusal_->source.name == table.source.name) refusal_.reset();
    show_table(table.source.name);
  });
  connect(&tables, &TableSet::load_failed, this, [this](const TableSource& source, const Failure& failure) {
    if (const auto* error = failure.as<ImportError>()) {
      refusal_ = {source, *error};
      name_ = source.name;
    }
    refresh();
  });
}

void ImportPane::show_table(const std::string& name) {
  name_ = name;
  refresh();
}

void ImportPane::showEvent(QShowEvent* /*event*/) { refresh(); }

// A hidden panel stays empty, so that it costs a load nothing and keeps no closed table alive.
void ImportPane::refresh() {
  if (!isVisible()) return panel_->clear();
  QStringList names;
  for (const LoadedTable& table : tables_.tables()) {
    if (!table.source.files.empty()) names << to_qt(table.source.name);
  }
  if (refusal_ && !names.contains(to_qt(refusal_->source.name))) names << to_qt(refusal_->source.name);
  if (!names.contains(to_qt(name_))) name_ = names.value(0).toStdString();
  choice_->clear();
  choice_->addItems(names);
  choice_->setCurrentText(to_qt(name_));
  choice_->setVisible(names.size() > 1);
  if (refusal_ && refusal_->source.name == name_) {
    panel_->show_failure(refusal_->source.options, refusal_->error);
  } else if (const LoadedTable* table = tables_.find(name_)) {
    panel_->show_import(table->source.options, table->imported);
  } else {
    panel_->clear();
  }
}

void ImportPane::load_with(const ImportOptions& options) {
  const LoadedTable* table = tables_.find(name_);
  const bool refused = refusal_ && refusal_->source.name == name_;
  if (!refused && table == nullptr) return;
  tables_.load({name_, refused ? refusal_->source.files : table->source.files, options});
}

}  // namespace clscope
