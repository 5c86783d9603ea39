#include "ui/recent_files.h"

#include <QFileInfo>
#include <QSettings>

namespace clscope {
namespace {

constexpr auto kKey = "recent_files";
constexpr int kMostFiles = 10;

}  // namespace

RecentFiles& RecentFiles::instance() {
  static RecentFiles files;
  return files;
}

QStringList RecentFiles::paths() { return QSettings().value(kKey).toStringList(); }

void RecentFiles::add(const QString& path) {
  const QString absolute = QFileInfo(path).absoluteFilePath();
  QStringList files = paths();
  files.removeAll(absolute);
  files.prepend(absolute);
  QSettings().setValue(kKey, files.mid(0, kMostFiles));
  Q_EMIT changed();
}

void RecentFiles::clear() {
  QSettings().remove(kKey);
  Q_EMIT changed();
}

}  // namespace clscope
