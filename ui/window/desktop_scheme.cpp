#include "ui/window/desktop_scheme.h"

#include <QDBusConnection>
#include <QDBusMessage>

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
  bus.connect({}, kPath, kInterface, "SettingChanged", this,
              SLOT(take_change(QString, QString, QDBusVariant)));
  QDBusMessage question = QDBusMessage::createMethodCall(kService, kPath, kInterface, "Read");
  question << QString(kGroup) << QString(kKey);
  bus.callWithCallback(question, this, SLOT(take_value(QDBusVariant)));
}

void DesktopScheme::take_value(const QDBusVariant& value) {
  // Read wraps the number twice, and the signal once.
  if (value.variant().metaType() == QMetaType::fromType<QDBusVariant>())
    return take_value(value.variant().value<QDBusVariant>());
  theme::set_desktop_prefers_dark(value.variant().toUInt() == kPrefersDark);
}

void DesktopScheme::take_change(const QString& group, const QString& key, const QDBusVariant& value) {
  if (group == kGroup && key == kKey) take_value(value);
}

}  // namespace clscope
