// The devices of the reports that the user has opened. They stay from one start to the next.
#pragma once

#include <QObject>

#include "engine/devices/report/report.h"

namespace clscope {

class EngineLink;

class ImportedDevices : public QObject {
  Q_OBJECT

 public:
  ImportedDevices(EngineLink& link, QObject* parent) : QObject(parent), link_(link) {}

  const std::vector<ReportedDevice>& devices() const { return devices_; }

  // Brings back those of earlier starts. Nothing is stored before this, as the window's settings are not.
  void restore();
  void open(const QStringList& paths);
  // Ignores this machine's own devices.
  void remove(const std::vector<ReportedDevice>& unwanted);

 Q_SIGNALS:
  void changed();
  void opened(const QStringList& ids);  // after changed()
  void file_opened(const QString& path);
  void failed(const QString& message);
  void storing_failed(const QString& message);

 private:
  // `key` is the report's on the shelf. Gives the ids of its devices.
  QStringList add(const std::string& key, DeviceReport report);
  void store(const std::string& key);

  EngineLink& link_;
  std::vector<ReportedDevice> devices_;
  bool is_restored_ = false;
};

}  // namespace clscope
