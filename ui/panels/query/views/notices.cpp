#include "ui/panels/query/views/notices.h"

#include <QBoxLayout>
#include <QFileInfo>

#include "ui/device_choice.h"
#include "ui/panels/query/state/exploration.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr int kMostOtherDevices = 2;
constexpr int kMostErrorLines = 4;

QString file_name(const TableSource& source) {
  return source.files.size() == 1 ? QFileInfo(source.files.front()).fileName() : to_qt(source.name);
}

QString button_text(const std::string& text) { return to_qt(text).left(40).replace('&', "&&"); }

}  // namespace

Notices::Notices(EngineLink& link, TableSet& tables, Exploration& exploration, QWidget* parent)
    : QWidget(parent),
      link_(link),
      tables_(tables),
      exploration_(exploration),
      table_bar_(new MessageBar),
      query_bar_(new MessageBar) {
  table_bar_->setObjectName("table_message");
  query_bar_->setObjectName("query_message");
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(table_bar_);
  layout->addWidget(query_bar_);
  connect(&tables, &TableSet::loaded, this, &Notices::show_warnings);
  connect(&tables, &TableSet::grew, this, &Notices::show_warnings);
  connect(&tables, &TableSet::load_failed, this, &Notices::show_load_failure);
  connect(&tables, &TableSet::changed_on_disk, this, &Notices::offer_reload);
  connect(&exploration, &Exploration::failed, this, &Notices::show_query_failure);
  connect(&exploration, &Exploration::findings_changed, this, [this] {
    if (exploration_.stage() != Exploration::Stage::Failed) query_bar_->clear();
  });
}

bool Notices::shows_table_error() const {
  return !table_bar_->text().isEmpty() && table_bar_->tone() == theme::Tone::Error;
}

void Notices::show_error(const QString& message) {
  subject_.clear();
  table_bar_->show_error(message);
}

void Notices::clear() { table_bar_->clear(); }

void Notices::add_fixes(const TableSource& source, const ImportWarning& problem) {
  for (const ImportFix& fix : problem.fixes) {
    table_bar_->add_button(button_text(fix.label), [this, source, fix] {
      TableSource fixed = source;
      apply_setting(fixed.options, fix.setting);
      tables_.load(fixed);
    });
  }
  table_bar_->add_button(tr("Import options"),
                         [this, name = source.name] { Q_EMIT import_options_wanted(name); });
}

void Notices::show_warnings(const LoadedTable& table) {
  if (subject_ == table.source.name) table_bar_->clear();
  const std::vector<ImportWarning>& warnings = table.imported.report.warnings;
  if (warnings.empty() || shows_table_error()) return;
  subject_ = table.source.name;
  QString text = to_qt(warnings.front().message);
  const QString name = file_name(table.source);
  if (table.source.files.size() == 1) text.replace(to_qt(table.source.files.front().string()), name);
  if (tables_.tables().size() > 1 && !text.contains(name)) text = name + ": " + text;
  if (warnings.size() > 1)
    text += tr(" (%1 under Import)").arg(count_text(warnings.size() - 1, "more warning"));
  table_bar_->show_message(theme::Tone::Warning, text);
  add_fixes(table.source, warnings.front());
}

void Notices::show_load_failure(const TableSource& source, const Failure& failure) {
  if (failure.cancelled) return;
  const auto* refusal = failure.as<ImportError>();
  QStringList lines;
  if (shows_table_error() && subject_ != source.name)
    lines = table_bar_->text().split('\n').mid(0, kMostErrorLines);
  lines << (refusal != nullptr ? to_qt(refusal->problem().message) : failure.message);
  subject_ = source.name;
  table_bar_->show_error(lines.join('\n'));
  if (refusal != nullptr && !source.files.empty() && QFileInfo(source.files.front()).size() > 0) {
    add_fixes(source, refusal->problem());
  }
}

void Notices::offer_reload(const TableSource& source) {
  subject_ = source.name;
  table_bar_->show_message(
      theme::Tone::Note,
      tr("%1 has changed on disk. The table still holds what was loaded.").arg(file_name(source)));
  table_bar_->add_button(tr("Reload"), [this] { tables_.reload_changed(); });
}

void Notices::offer_to_combine(const std::vector<std::string>& names) {
  if (shows_table_error()) return;
  subject_.clear();
  table_bar_->show_message(theme::Tone::Note, tr("These %1 files have the same columns.").arg(names.size()));
  table_bar_->add_button(tr("Load them as one table"), [this, names] { tables_.combine(names); });
}

void Notices::show_query_failure(const Failure& failure) {
  if (failure.as<SqlError>() != nullptr) return query_bar_->show_error(failure.message);
  query_bar_->show_error(failure.message +
                         (tables_.tables().empty() ? "" : tr("\nThe tables are still loaded.")));
  query_bar_->add_button(tr("Try again"), [this] { exploration_.ask_again(); });
  DeviceChoice& choice = link_.devices();
  int offered = 0;
  for (const DeviceInfo& device : choice.list().devices) {
    const bool only_active = choice.active().size() == 1 && choice.active().front().id == device.id;
    if (only_active || !device.usable() || offered++ >= kMostOtherDevices) continue;
    query_bar_->add_button(tr("Use %1").arg(button_text(device.name)),
                           [&choice, id = to_qt(device.id)] { choice.choose({id}); });
  }
}

}  // namespace clscope
