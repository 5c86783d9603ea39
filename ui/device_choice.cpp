#include "ui/device_choice.h"

#include <algorithm>

#include "engine/devices/device_directory.h"
#include "engine/session.h"

namespace clscope {

DeviceChoice::DeviceChoice(Session& session) : session_(session) {
  watch_ = session_.devices().watch(
      [this] { QMetaObject::invokeMethod(this, &DeviceChoice::read_list, Qt::QueuedConnection); });
}

void DeviceChoice::start() {
  session_.devices().start();
  read_list();
}

void DeviceChoice::rescan() {
  session_.devices().rescan();
  read_list();
}

void DeviceChoice::choose(const QStringList& texts) {
  texts_ = texts;
  only_preferred_ = false;
  settle();
}

void DeviceChoice::prefer(const QStringList& texts) {
  texts_ = texts;
  only_preferred_ = true;
  settle();
}

void DeviceChoice::read_list() {
  list_ = session_.devices().list();
  scanning_ = !list_->pending.empty();
  settle();
  Q_EMIT list_changed();
}

void DeviceChoice::settle() {
  std::vector<std::string> texts;
  for (const QString& text : texts_) texts.push_back(text.toStdString());

  QString problem;
  const auto attempt = [&](const std::vector<std::string>& wanted) -> std::vector<DeviceInfo> {
    try {
      return choose_devices(*list_, wanted);
    } catch (const Error& error) {
      problem = QString::fromUtf8(error.what());
      return {};
    }
  };
  std::vector<DeviceInfo> found = attempt(texts);
  if (found.empty() && only_preferred_ && !scanning_) found = attempt({});

  // While a driver that has yet to answer could change the choice, a job waits for it.
  if (found.empty() || (scanning_ && texts.empty())) {
    session_.choose_devices(texts,
                            only_preferred_ ? Session::IfMissing::UseDefault : Session::IfMissing::Fail);
  } else {
    session_.use_devices(found);
  }
  problem_ = found.empty() && !scanning_ ? problem : QString();
  const bool same = std::ranges::equal(found, active_, {}, &DeviceInfo::id, &DeviceInfo::id);
  active_ = std::move(found);
  if (!same) Q_EMIT active_changed();
}

}  // namespace clscope
