// The files opened last, kept in the user's settings.
#pragma once

#include <QObject>
#include <QStringList>

namespace clscope {

class RecentFiles : public QObject {
  Q_OBJECT

 public:
  static RecentFiles& instance();

  // Absolute paths, newest first.
  static QStringList paths();
  void add(const QString& path);
  void clear();

 Q_SIGNALS:
  void changed();
};

}  // namespace clscope
