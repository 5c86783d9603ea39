#include "ui/window/desktop_scheme.h"

#include <QDBusConnection>
#include <QDBusVariant>

#include "ui/widgets/theme.h"

namespace clscope {
namespace {

constexpr auto kService = "org.freedesktop.portal.Desktop";
constexpr auto kPath = "/org/freedesktop/portal/desktop";
constexpr auto kInterface = "org.freedesktop.portal.Settings";
constexpr auto kGroup = "org.freedesktop.appearance";
constexpr auto kKey = "color-scheme";
constexpr uint kPrefersDark = 1;

}  // namespace

DesktopScheme::DesktopScheme(QObject* parent) : QObject(parent) {
  // Without an address, D-Bus would start a bus of its own.
  if (qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS")) return;
  QDBusConnection bus = QDBusConnection::sessionBus();
  bus.connect({}, kPath, kInterface, "SettingChanged", {kGroup, kKey}, {}, this, SLOT(take(QDBusMessage)));
  QDBusMessage question = QDBusMessage::createMethodCall(kService, kPath, kInterface, "Read");
  question << QString(kGroup) << QString(kKey);
  bus.callWithCallback(question, this, SLOT(take(QDBusMessage)));
}

void DesktopScheme::take(const QDBusMessage& message) {
  QVariant value = message.arguments().value(message.arguments().size() - 1);
  while (value.metaType() == QMetaType::fromType<QDBusVariant>())
    value = value.value<QDBusVariant>().variant();
  theme::set_desktop_prefers_dark(value.toUInt() == kPrefersDark);
}

}  // namespace clscope
