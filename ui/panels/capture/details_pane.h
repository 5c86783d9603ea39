// Shows the picked launch, call, build, buffer or finding, with its source.
#pragma once

#include <QStackedWidget>

#include "ui/panels/capture/details.h"

class QLabel;
class QPushButton;
class QTabWidget;
class QTreeWidget;

namespace clscope {

class CodeEditor;

class DetailsPane : public QStackedWidget {
  Q_OBJECT

 public:
  DetailsPane();

  // Details without a title show the invitation to pick something.
  void show_details(const PickDetails& details);

 Q_SIGNALS:
  void picked(clscope::Pick pick);
  void opened(clscope::Pick pick);

 private:
  void show_facts(const PickDetails& details);

  QLabel* title_;
  QLabel* text_;
  QPushButton* open_;
  QTabWidget* tabs_;
  QTreeWidget* facts_;
  CodeEditor* source_;
  std::vector<Pick> links_;
  Pick opens_;
};

}  // namespace clscope
