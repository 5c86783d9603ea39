// Follows the desktop's preference for light or dark, which Qt 6.4 does not read on GNOME.
#pragma once

#include <QDBusVariant>
#include <QObject>

namespace clscope {

// Asks the desktop portal, without waiting, and tells the theme now and at every change.
class DesktopScheme : public QObject {
  Q_OBJECT

 public:
  explicit DesktopScheme(QObject* parent = nullptr);

 private Q_SLOTS:
  void take_value(const QDBusVariant& value);
  void take_change(const QString& group, const QString& key, const QDBusVariant& value);
};

}  // namespace clscope
