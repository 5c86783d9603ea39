#include "ui/panels/capture/recording_process.h"

#include <unistd.h>

#include <QDateTime>
#include <QDir>
#include <csignal>

#include "engine/capture/record/record_program.h"
#include "engine/system/files/paths.h"
#include "engine/system/programs/own_files.h"
#include "ui/engine_link.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr qsizetype kMostUnshownBytes = 16 << 10;  // of one tenth of a second

struct Prepared {
  QString program, file;
  QStringList arguments;
};

Prepared prepare(RecordRequest request) {
  if (request.command.isEmpty())
    request.command << to_qt(own_file("clscope-sample", "as the sample program").string());
  if (!request.folder.isEmpty() && !QFileInfo(request.folder).isDir())
    throw Error("there is no folder " + request.folder.toStdString());
  if (request.output.isEmpty()) {
    create_private_folder(state_folder() / "captures");
    request.output =
        QStringLiteral("%1/%2-%3.clcapture")
            .arg(to_qt((state_folder() / "captures").string()), QFileInfo(request.command.front()).fileName(),
                 QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss-zzz"));
  }
  Prepared prepared{to_qt(own_file("clscope-cli", "to record a program").string()),
                    QDir(request.folder).absoluteFilePath(request.output)};
  prepared.arguments << "capture"
                     << "--output=" + prepared.file;
  for (const QString& choice : request.snapshots.split(' ', Qt::SkipEmptyParts))
    prepared.arguments << "--snapshot=" + choice;
  for (const QString& launch : request.replacements)
    prepared.arguments << "--use=" + QFileInfo(launch).absoluteFilePath();
  if (!request.device_times) prepared.arguments << "--no-device-times";
  if (request.cache) prepared.arguments << "--cache";
  prepared.arguments << "--" << request.command;
  return prepared;
}

}  // namespace

RecordingProcess::RecordingProcess(EngineLink& link, QObject* parent) : QObject(parent), link_(link) {
  process_.setProcessChannelMode(QProcess::MergedChannels);
  process_.setStandardInputFile(QProcess::nullDevice());
  process_.setChildProcessModifier([] { setsid(); });
  output_timer_.setInterval(100);
  kill_timer_.setSingleShot(true);
  kill_timer_.setInterval(2000);
  connect(&output_timer_, &QTimer::timeout, this, &RecordingProcess::pass_on_output);
  connect(&kill_timer_, &QTimer::timeout, this, [this] {
    link_.run(
        this, {.aside = true},
        [file = file_.toStdString()](Session&, const Progress&) {
          capture::signal_recorded_program(file, SIGKILL);
        },
        [] {});
  });
  connect(&process_, &QProcess::readyRead, this,
          [this] { unshown_ = (unshown_ + process_.readAll()).right(kMostUnshownBytes); });
  connect(&process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart) finish(process_.errorString());
  });
  // Once the program has run, whatever its status, the command's last words are its summary.
  connect(&process_, &QProcess::finished, this, [this] {
    pass_on_output();
    const bool refused = last_words_.startsWith("error: ") && !last_words_.contains("\nclscope: ");
    finish(refused ? last_words_.section('\n', 0, 0).mid(7) : QString());
  });
}

RecordingProcess::~RecordingProcess() {
  process_.disconnect(this);
  if (process_.state() == QProcess::NotRunning) return;
  kill(-static_cast<pid_t>(process_.processId()), SIGTERM);
  if (process_.waitForFinished(1000)) return;
  kill(-static_cast<pid_t>(process_.processId()), SIGKILL);
  process_.waitForFinished(1000);
}

void RecordingProcess::start(const RecordRequest& request) {
  if (std::exchange(running_, true)) return;
  link_.run(
      this, {.aside = true}, [request](Session&, const Progress&) { return prepare(request); },
      [this, folder = request.folder](const Prepared& prepared) {
        QProcessEnvironment environment;
        for (const auto& [name, value] : user_environment())
          environment.insert(QString::fromLocal8Bit(name), QString::fromLocal8Bit(value));
        process_.setProcessEnvironment(environment);
        process_.setWorkingDirectory(folder);
        file_ = prepared.file;
        last_words_.clear();
        output_timer_.start();
        Q_EMIT started();
        process_.start(prepared.program, prepared.arguments);
      },
      [this](const Failure& failure) { finish(failure.message); });
}

void RecordingProcess::pass_on_output() {
  if (unshown_.isEmpty()) return;
  const QString text = decoder_(std::exchange(unshown_, {}));
  last_words_ = (last_words_ + text).right(kMostUnshownBytes);
  Q_EMIT output(text);
}

void RecordingProcess::finish(const QString& failure) {
  running_ = false;
  output_timer_.stop();
  kill_timer_.stop();
  Q_EMIT ended(failure);
}

void RecordingProcess::set_paused(bool paused) {
  link_.run(
      this, {.aside = true},
      [file = file_.toStdString(), paused](Session&, const Progress&) {
        capture::set_recording_state(file, paused ? capture::State::Paused : capture::State::Recording);
      },
      [] {});
}

void RecordingProcess::stop() {
  if (process_.state() != QProcess::Running) return;
  kill(-static_cast<pid_t>(process_.processId()), SIGTERM);
  kill_timer_.start();
}

}  // namespace clscope
