// Follows the desktop's preference for light or dark, which Qt 6.4 does not read on GNOME.
#pragma once

#include <QDBusMessage>
#include <QObject>

namespace clscope {

// Asks the desktop portal, without waiting, and tells the theme now and at every change.
class DesktopScheme : public QObject {
  Q_OBJECT

 public:
  explicit DesktopScheme(QObject* parent = nullptr);

 public Q_SLOTS:
  // The answer to the question, or the signal of a change.
  void take(const QDBusMessage& message);
};

}  // namespace clscope
