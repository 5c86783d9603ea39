// The Devices page's part that opens and saves reports.
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QFileInfo>
#include <QTabWidget>
#include <algorithm>

#include "engine/devices/report/report_shelf.h"
#include "ui/engine_link.h"
#include "ui/panels/devices/device_table.h"
#include "ui/panels/devices/devices_page.h"
#include "ui/panels/devices/property_panel.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

// An imported device's id starts with its report's key on the shelf.
constexpr auto kAfterKey = "//";

std::string key_of(const ReportedDevice& device) {
  return device.info.id.substr(0, device.info.id.find(kAfterKey));
}

struct Loaded {
  QString path;
  DeviceReport report;
  QString failure;
};

Loaded load(const QString& path) {
  try {
    DeviceReport report = load_report(path.toStdString());
    if (!report.devices.empty()) return {path, std::move(report)};
    QString failure = QObject::tr("%1 is a report, but lists no device.").arg(QFileInfo(path).fileName());
    for (const Problem& problem : report.problems)
      failure += to_qt("\n" + problem.driver + ": " + problem.message);
    return {path, {}, failure};
  } catch (const Error& error) {
    return {path, {}, error.what()};
  }
}

}  // namespace

bool DevicesPage::claims_file(const QString& path, const QByteArray& head) const {
  const bool is_another_kind =
      QStringList{"cl", "csv", "tsv"}.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive);
  return !is_another_kind && looks_like_report({head.constData(), static_cast<std::size_t>(head.size())});
}

void DevicesPage::ask_and_open() {
  const QStringList paths = QFileDialog::getOpenFileNames(
      this, tr("Open report"), {}, tr("Reports (*.json *.md *.txt *.log);;All files (*)"));
  if (!paths.isEmpty()) open_files(paths);
}

void DevicesPage::open_files(const QStringList& paths) {
  message_bar_->clear();
  link_.run(
      this, {.title = tr("Reading the report"), .aside = true},
      [paths](Session&, const Progress&) {
        std::vector<Loaded> all;
        std::ranges::transform(paths, std::back_inserter(all), load);
        return all;
      },
      [this](std::vector<Loaded> all) {
        QStringList ids;
        QStringList failures;
        for (Loaded& loaded : all) {
          if (loaded.failure.isEmpty()) {
            const std::string key = shelf_key(loaded.path.toStdString());
            ids += import_report(key, std::move(loaded.report));
            keep_imported(key);
            Q_EMIT file_opened(loaded.path);
          } else {
            failures.append(loaded.failure);
          }
        }
        if (!failures.isEmpty()) show_failure(failures.join('\n'));
        if (ids.isEmpty()) return;
        fill_table();
        select_imported(ids);
        tabs_->setCurrentWidget(properties_);
      },
      [this](const Failure& failure) {
        if (!failure.cancelled) show_failure(failure.message);
      });
}

// The same file again replaces its devices; another file of the same name does not.
QStringList DevicesPage::import_report(const std::string& key, DeviceReport report) {
  std::erase_if(imported_, [&](const ReportedDevice& device) { return key_of(device) == key; });
  QStringList ids;
  for (ReportedDevice& device : report.devices) {
    device.info.id.insert(0, key + kAfterKey);
    ids.append(to_qt(device.info.id));
    imported_.push_back(std::move(device));
  }
  return ids;
}

void DevicesPage::restore_imported() {
  keeps_imported_ = true;
  link_.run(
      this, {.aside = true}, [](Session&, const Progress&) { return shelved_reports(); },
      [this](std::vector<ShelvedReport> reports) {
        for (ShelvedReport& shelved : reports) {
          if (std::ranges::count(imported_, shelved.key, key_of) == 0)
            import_report(shelved.key, std::move(shelved.report));
        }
        fill_table();
      });
}

void DevicesPage::keep_imported(const std::string& key) {
  if (!keeps_imported_) return;
  std::vector<ReportedDevice> devices = imported_;
  std::erase_if(devices, [&](const ReportedDevice& device) { return key_of(device) != key; });
  link_.run(
      this, {.tag = "shelve " + to_qt(key), .aside = true},
      [key, devices](Session&, const Progress&) { shelve(key, devices); }, [] {},
      [this](const Failure& failure) {
        Q_EMIT status_message(tr("This change will not outlast a restart: %1").arg(failure.message));
      });
}

// One device goes whole, in the form that clscope reads back; this machine's has the doctor's findings too.
void DevicesPage::copy_report() {
  DeviceReport report{table_->selected_devices()};
  if (report.devices.empty() || report.devices.front().position != 0) report.problems = findings_;
  const bool is_table = properties_->is_narrowed_or_compares();
  QApplication::clipboard()->setText(is_table ? properties_->markdown(identifiers())
                                              : to_qt(report_markdown(report, identifiers())));
  Q_EMIT status_message(is_table ? tr("Copied the table as Markdown") : tr("Copied the report as Markdown"));
}

// An earlier report of the selected device is opened to see what has changed, so the two are compared.
void DevicesPage::select_imported(const QStringList& ids) {
  for (const ReportedDevice& own : table_->selected_devices()) {
    const auto namesake = std::ranges::find_if(imported_, [&](const ReportedDevice& device) {
      return ids.contains(to_qt(device.info.id)) && device.info.name == own.info.name;
    });
    if (own.position != 0 && namesake != imported_.end())
      return table_->select_devices({to_qt(own.info.id), to_qt(namesake->info.id)});
  }
  table_->select_devices(ids);
}

void DevicesPage::remove_imported() {
  for (const ReportedDevice& selected : table_->selected_devices()) {
    const auto is_selected = [&](const ReportedDevice& device) { return device.info.id == selected.info.id; };
    if (std::erase_if(imported_, is_selected) > 0) keep_imported(key_of(selected));
  }
  fill_table();
}

DeviceReport DevicesPage::current_report() const {
  DeviceReport report{own_devices(), findings_};
  std::ranges::sort(report.devices, {}, &ReportedDevice::position);
  return report;
}

Identifiers DevicesPage::identifiers() const {
  return keep_identifiers_->isChecked() ? Identifiers::Keep : Identifiers::Omit;
}

void DevicesPage::ask_and_save() {
  QFileDialog dialog(this, tr("Save report"));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters({tr("JSON (*.json)"), tr("Markdown for a bug report (*.md)")});
  dialog.setDefaultSuffix("json");
  dialog.selectFile("devices");
  connect(&dialog, &QFileDialog::filterSelected, &dialog, [&dialog](const QString& filter) {
    dialog.setDefaultSuffix(filter.contains("*.md") ? "md" : "json");
  });
  if (dialog.exec() == QDialog::Accepted) save_report_as(dialog.selectedFiles().constFirst());
}

void DevicesPage::save_report_as(const QString& path) {
  message_bar_->clear();
  link_.run(
      this, {.aside = true},
      [file = path.toStdString(), report = current_report(), kept = identifiers()](
          Session&, const Progress&) { save_report(file, report, kept); },
      [this, path] { Q_EMIT status_message(tr("Saved %1").arg(QFileInfo(path).fileName())); },
      [this](const Failure& failure) { show_failure(failure.message); });
}

}  // namespace clscope
