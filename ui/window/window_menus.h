// The menu bar and the toolbar, which share their actions and follow the page in front.
#pragma once

#include <QObject>

class QAction;
class QActionGroup;
class QMainWindow;
class QMenu;

namespace clscope {

class ConsoleDock;
class EngineLink;
class PageStack;

class WindowMenus : public QObject {
 public:
  WindowMenus(QMainWindow& window, PageStack& pages, ConsoleDock& console, EngineLink& link);

  QAction* cancel_action() const { return cancel_; }

 private:
  void add_file_menu();
  void add_edit_menu();
  void add_view_menu(ConsoleDock& console);
  void add_help_menu();
  void add_toolbar();
  void follow_page();
  void list_recent_files();
  void ask_for_files();

  QMainWindow& window_;
  PageStack& pages_;
  EngineLink& link_;
  QAction* console_;
  QAction* open_ = nullptr;
  QAction* quit_ = nullptr;
  QAction* cancel_ = nullptr;
  QAction* choose_device_ = nullptr;
  QActionGroup* page_group_ = nullptr;
  QMenu* file_menu_ = nullptr;
  QMenu* recent_menu_ = nullptr;
  QMenu* page_menu_ = nullptr;
};

}  // namespace clscope
