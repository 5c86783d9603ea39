#include "tests/screenshots/probe/probe.h"

#include <unistd.h>

#include <QApplication>
#include <QElapsedTimer>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSocketNotifier>
#include <QTimer>
#include <QWidget>
#include <ctime>

namespace {

bool window_is_busy() {
  bool busy = true;
  for (QWidget* window : QApplication::topLevelWidgets()) {
    if (window->inherits("clscope::MainWindow"))
      QMetaObject::invokeMethod(window, "is_busy", Q_RETURN_ARG(bool, busy));
  }
  return busy;
}

double thread_milliseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

class Probe : public QObject {
 public:
  explicit Probe(int socket) : notifier_(socket, QSocketNotifier::Read) {
    connect(&notifier_, &QSocketNotifier::activated, this, [this, socket] { answer(socket); });
    heartbeat_.setTimerType(Qt::PreciseTimer);
    connect(&heartbeat_, &QTimer::timeout, this, [this] { beat(); });
  }

 private:
  void answer(int socket) {
    char question = 0;
    if (read(socket, &question, 1) != 1) return notifier_.setEnabled(false);
    QJsonObject reply = question == 's' ? take_stall() : QJsonObject();
    if (question == 'w') reply["items"] = visible_items();
    reply["busy"] = window_is_busy();
    const QByteArray line = QJsonDocument(reply).toJson(QJsonDocument::Compact) + '\n';
    if (write(socket, line.data(), line.size()) != line.size()) notifier_.setEnabled(false);
    restart_clocks();
  }

  QJsonObject take_stall() {
    if (heartbeat_.isActive()) beat();
    heartbeat_.start(2);
    return {{"wall_ms", std::exchange(longest_wall_, 0)}, {"cpu_ms", std::exchange(longest_cpu_, 0)}};
  }

  void beat() {
    longest_wall_ = std::max(longest_wall_, static_cast<double>(wall_.nsecsElapsed()) / 1e6);
    longest_cpu_ = std::max(longest_cpu_, thread_milliseconds() - cpu_);
    restart_clocks();
  }

  void restart_clocks() {
    wall_.start();
    cpu_ = thread_milliseconds();
  }

  QSocketNotifier notifier_;
  QTimer heartbeat_;
  QElapsedTimer wall_;
  double cpu_ = 0;
  double longest_wall_ = 0;
  double longest_cpu_ = 0;
};

}  // namespace

QObject* ProbePlugin::create(const QString& /*key*/, const QString& /*specification*/) {
  return new Probe(qEnvironmentVariableIntValue("CLSCOPE_PROBE_SOCKET"));
}
