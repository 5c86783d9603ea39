#include "ui/panels/devices/imported_devices.h"

#include <QFileInfo>
#include <algorithm>

#include "engine/devices/report/report_shelf.h"
#include "ui/engine_link.h"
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

Loaded load_devices(const QString& path) {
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

void ImportedDevices::open(const QStringList& paths) {
  link_.run(
      this, {.title = tr("Reading the report"), .aside = true},
      [paths](Session&, const Progress&) {
        std::vector<Loaded> all;
        std::ranges::transform(paths, std::back_inserter(all), load_devices);
        return all;
      },
      [this](std::vector<Loaded> all) {
        QStringList ids;
        QStringList failures;
        for (Loaded& loaded : all) {
          if (loaded.failure.isEmpty()) {
            const std::string key = shelf_key(loaded.path.toStdString());
            ids += add(key, std::move(loaded.report));
            store(key);
            Q_EMIT file_opened(loaded.path);
          } else {
            failures.append(loaded.failure);
          }
        }
        if (!failures.isEmpty()) Q_EMIT failed(failures.join('\n'));
        if (ids.isEmpty()) return;
        Q_EMIT changed();
        Q_EMIT opened(ids);
      },
      [this](const Failure& failure) {
        if (!failure.cancelled) Q_EMIT failed(failure.message);
      });
}

// The same file again replaces its devices; another file of the same name does not.
QStringList ImportedDevices::add(const std::string& key, DeviceReport report) {
  std::erase_if(devices_, [&](const ReportedDevice& device) { return key_of(device) == key; });
  QStringList ids;
  for (ReportedDevice& device : report.devices) {
    device.info.id.insert(0, key + kAfterKey);
    ids.append(to_qt(device.info.id));
    devices_.push_back(std::move(device));
  }
  return ids;
}

void ImportedDevices::restore() {
  is_restored_ = true;
  link_.run(
      this, {.aside = true}, [](Session&, const Progress&) { return shelved_reports(); },
      [this](std::vector<ShelvedReport> reports) {
        for (ShelvedReport& shelved : reports) {
          if (std::ranges::count(devices_, shelved.key, key_of) == 0)
            add(shelved.key, std::move(shelved.report));
        }
        Q_EMIT changed();
      });
}

void ImportedDevices::store(const std::string& key) {
  if (!is_restored_) return;
  std::vector<ReportedDevice> devices = devices_;
  std::erase_if(devices, [&](const ReportedDevice& device) { return key_of(device) != key; });
  link_.run(
      this, {.tag = "shelve " + to_qt(key), .aside = true},
      [key, devices](Session&, const Progress&) { shelve(key, devices); }, [] {},
      [this](const Failure& failure) {
        Q_EMIT storing_failed(tr("This change will not outlast a restart: %1").arg(failure.message));
      });
}

void ImportedDevices::remove(const std::vector<ReportedDevice>& unwanted) {
  for (const ReportedDevice& selected : unwanted) {
    const auto is_selected = [&](const ReportedDevice& device) { return device.info.id == selected.info.id; };
    if (std::erase_if(devices_, is_selected) > 0) store(key_of(selected));
  }
  Q_EMIT changed();
}

}  // namespace clscope
