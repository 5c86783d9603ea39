// The files opened last, as a column of links. It is empty while there are none.
#pragma once

#include <QWidget>

namespace clscope {

class RecentList : public QWidget {
  Q_OBJECT

 public:
  explicit RecentList(QWidget* parent = nullptr);

 Q_SIGNALS:
  void file_wanted(const QString& path);

 private:
  void show_files();
};

}  // namespace clscope
