// What the main window asks of each of its pages.
#pragma once

#include <QList>
#include <QStringList>
#include <QWidget>

class QAction;
class QSettings;

namespace clscope {

class Page : public QWidget {
  Q_OBJECT

 public:
  using QWidget::QWidget;

  // Whether a dropped or opened file is this page's, by its name and its first 16 KiB.
  // What no page claims goes to the Query page.
  virtual bool claims_file(const QString& /*path*/, const QByteArray& /*head*/) const { return false; }
  virtual void open_files(const QStringList& /*paths*/) {}

  // Work that the EngineLink cannot see yet, such as a running timer. --screenshot waits for it.
  virtual bool is_busy() const { return false; }

  // The settings are already inside this page's group.
  virtual void save_state(QSettings& /*settings*/) const {}
  virtual void restore_state(QSettings& /*settings*/) {}

  // Asks about unsaved work; false keeps the window open.
  virtual bool confirm_close() { return true; }

  // Shown in the File menu, and in a menu named after the page, while the page is in front; their
  // shortcuts work only then. A null entry is a separator. The window itself takes Ctrl+O, Ctrl+Q,
  // Ctrl+0 to Ctrl+5, Ctrl+J, Ctrl+D, F1, and Esc while a job runs.
  virtual QList<QAction*> file_actions() const { return {}; }
  virtual QList<QAction*> page_actions() const { return {}; }

 Q_SIGNALS:
  // The file loaded, so it joins the recent files.
  void file_opened(const QString& path);
  // A file or a query failed, and the page shows why; --screenshot then exits with 1.
  void failed(const QString& message);
  // Asks the window to send these files to their pages.
  void open_requested(const QStringList& paths);
  // A passing note for the status bar: "Saved report.json".
  void status_message(const QString& text);
};

}  // namespace clscope
