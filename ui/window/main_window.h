// The window: the pages above the docked console, between the toolbar and the status bar.
#pragma once

#include <QMainWindow>

namespace clscope {

class EngineLink;
class PageStack;

class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  // The link must outlive the window. Looking for devices starts at once.
  explicit MainWindow(EngineLink& link);

  PageStack& pages() const { return *pages_; }

  // Brings back the layout, the device and each page's settings, and saves them again on closing.
  void keep_settings();

  // Whether any job, probe or page is still at work.
  Q_INVOKABLE bool is_busy() const;

 Q_SIGNALS:
  // A file, a query or a job failed. The window shows why already.
  void failed(const QString& message);

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  void store_programs_when_idle();
  void save_settings() const;

  EngineLink& link_;
  PageStack* pages_ = nullptr;
  bool keeps_settings_ = false;
};

}  // namespace clscope
