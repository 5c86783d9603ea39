// A run of `clscope-cli capture`, which does the recording for the window too.
#pragma once

#include <QProcess>
#include <QStringDecoder>
#include <QTimer>

#include "ui/panels/capture/record_request.h"

namespace clscope {

class EngineLink;

class RecordingProcess : public QObject {
  Q_OBJECT

 public:
  RecordingProcess(EngineLink& link, QObject* parent);
  // Asks a program that is still running to end.
  ~RecordingProcess() override;

  // Without a command, it records the sample program.
  void start(const RecordRequest& request);
  bool is_running() const { return running_; }
  const QString& file() const { return file_; }

  void set_paused(bool paused);
  // Asks the program to end, and two seconds later kills it.
  void stop();

 Q_SIGNALS:
  void started();
  void output(const QString& text);
  // `failure` is empty unless nothing could be recorded.
  void ended(const QString& failure);

 private:
  void pass_on_output();
  void finish(const QString& failure);

  EngineLink& link_;
  QProcess process_;
  QTimer output_timer_, kill_timer_;
  QString file_;
  QByteArray unshown_;
  QString last_words_;
  QStringDecoder decoder_{QStringDecoder::Utf8};
  bool running_ = false;
};

}  // namespace clscope
