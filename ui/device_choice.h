// The machine's devices as the window knows them, and which of them are active.
#pragma once

#include <QObject>
#include <QStringList>
#include <memory>
#include <vector>

#include "engine/devices/device_info.h"

namespace clscope {

class Session;

// Lives on the GUI thread and never waits. The toolbar and the Devices page both show and set it.
class DeviceChoice : public QObject {
  Q_OBJECT

 public:
  explicit DeviceChoice(Session& session);

  // Probes the drivers; list_changed() follows as each one answers. start() does so only once.
  void start();
  void rescan();

  const DeviceList& list() const { return *list_; }
  bool is_scanning() const { return scanning_; }

  // Empty while none is found. Queries are split among all of them; kernels run on the first.
  const std::vector<DeviceInfo>& active() const { return active_; }
  // Why no device is active, once the scan has ended.
  const QString& problem() const { return problem_; }

  // Takes device ids or any other --device texts; none means the default device.
  void choose(const QStringList& texts);
  // As choose(), but falls back to the default if those devices are gone.
  void prefer(const QStringList& texts);
  const QStringList& chosen() const { return texts_; }

 Q_SIGNALS:
  void list_changed();
  void active_changed();

 private:
  void read_list();
  void settle();

  Session& session_;
  std::shared_ptr<const DeviceList> list_ = std::make_shared<DeviceList>();
  std::vector<DeviceInfo> active_;
  QString problem_;
  QStringList texts_;
  bool only_preferred_ = false;
  bool scanning_ = false;
  std::shared_ptr<void> watch_;
};

}  // namespace clscope
