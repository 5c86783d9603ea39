// The Capture page: record a program and watch it live, or open a capture.
#pragma once

#include <QTimer>

#include "ui/panels/capture/record_request.h"
#include "ui/panels/capture/study.h"
#include "ui/panels/page.h"

class QLabel;
class QStackedWidget;

namespace clscope {

class CaptureConsoleFeed;
class CaptureView;
class EngineLink;
class MessageBar;
class RecordPane;
class RecordingProcess;
struct Launch;

class CapturePage : public Page {
  Q_OBJECT

 public:
  explicit CapturePage(EngineLink& link, QWidget* parent = nullptr);

  bool claims_file(const QString& path, const QByteArray& head) const override;
  // A second capture is compared with the first.
  void open_files(const QStringList& paths) override;
  void record(const RecordRequest& request);
  void record_sample();
  // Puts it into the form; it runs only once the user presses Record.
  void offer_program(const QString& path);
  void compare_with(const QString& path);
  void export_trace(const QString& path);
  // Fills the form to record the open capture's program with that launch in place of its own kernel.
  void offer_replacement(const QString& launch_file);

  bool is_busy() const override;
  bool confirm_close() override;
  void save_state(QSettings& settings) const override;
  void restore_state(QSettings& settings) override;
  QList<QAction*> file_actions() const override { return {export_}; }
  QList<QAction*> page_actions() const override {
    return {new_, pause_, stop_, nullptr, query_, compare_, fit_};
  }

 Q_SIGNALS:
  void open_in_kernel_page(const clscope::Launch& launch, const QString& origin, bool run);
  void tables_wanted(const QString& path);
  void fit_wanted(const QString& path);

 private:
  void make_actions();
  QWidget* make_header();
  void connect_recording();
  void load(const QString& path, bool same_capture);
  void show_study(const CaptureStudyPtr& study, bool same_capture);
  void show_form(const RecordRequest& request);
  RecordRequest request_of_capture() const;
  void update_controls();
  void open(Pick pick, std::size_t count);
  void offer_snapshots(const QString& reason, capture::Index first, std::size_t count);

  EngineLink& link_;
  RecordingProcess* recording_;
  QStackedWidget* stack_;
  RecordPane* form_;
  CaptureView* view_;
  MessageBar* messages_;
  QLabel* title_;
  QLabel* summary_;
  QAction *new_ = nullptr, *pause_ = nullptr, *stop_ = nullptr, *query_ = nullptr, *fit_ = nullptr,
          *compare_ = nullptr, *export_ = nullptr;

  QTimer reload_;  // while the capture grows
  QString path_;
  bool shows_path_ = false;  // the view holds a study of `path_`
  QString to_compare_;       // once `path_` is whole
  std::vector<std::string> shown_notes_;
  std::shared_ptr<CaptureConsoleFeed> feed_;
};

}  // namespace clscope
