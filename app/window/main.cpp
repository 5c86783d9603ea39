#include <QApplication>
#include <QBuffer>
#include <QFileInfo>
#include <QImageWriter>
#include <QTimer>
#include <cstdio>
#include <thread>

#include "app/window/launch_options.h"
#include "engine/console/console.h"
#include "engine/system/files/file_replacement.h"
#include "engine/system/memory/heap.h"
#include "engine/system/process/terminal.h"
#include "ui/device_choice.h"
#include "ui/engine_link.h"
#include "ui/window/desktop_scheme.h"
#include "ui/window/main_window.h"

namespace clscope {
namespace {

void print_error(const QString& message) {
  std::fprintf(stderr, "error: %s\n", printable(message.toStdString()).c_str());
}

bool has_display() {
  return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
         !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

// Qt's offscreen platform warns of every window feature that it lacks, and of a server's missing session.
void draw_offscreen() {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qunsetenv("QT_QPA_PLATFORMTHEME");  // GTK's would still connect to the display
  static const QtMessageHandler usual =
      qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& message) {
        if (!message.startsWith("This plugin does not support") &&
            !message.contains("XDG_RUNTIME_DIR not set"))
          usual(type, context, message);
      });
}

// Qt aborts where it cannot reach the display.
std::unique_ptr<QApplication> start_application(int& argc, char** argv) {
  static const QtMessageHandler usual = qInstallMessageHandler([](QtMsgType type,
                                                                  const QMessageLogContext& context,
                                                                  const QString& message) {
    if (type != QtFatalMsg) return usual(type, context, message);
    print_error(
        "cannot open a window on the display that DISPLAY or WAYLAND_DISPLAY names. clscope-cli needs none.");
    std::_Exit(1);
  });
  auto application = std::make_unique<QApplication>(argc, argv);
  qInstallMessageHandler(usual);
  return application;
}

bool save_picture(QWidget& window, const QString& path) {
  // Given a file, the writer would empty it before it finds that its ending is no picture's.
  QBuffer picture;
  const QByteArray suffix = QFileInfo(path).suffix().toUtf8();
  QImageWriter writer(&picture, suffix.isEmpty() ? "png" : suffix);
  try {
    if (!writer.write(window.grab().toImage()))
      throw Error(("cannot write " + path + ": " + writer.errorString()).toStdString());
    replace_file(QFile::encodeName(path).toStdString(), picture.data().toStdString());
    return true;
  } catch (const Error& error) {
    print_error(error.what());
    return false;
  }
}

// The result of one job often starts the next, so the window must stay idle for a few looks in a row.
void screenshot_when_idle(MainWindow& window, const DeviceChoice& devices, const QString& path) {
  constexpr int kLookMs = 50;
  constexpr int kIdleLooks = 5;
  const auto failed = std::make_shared<bool>(false);
  const auto fail = [failed](const QString& message) {
    print_error(message);
    *failed = true;
  };
  QObject::connect(&window, &MainWindow::failed, fail);

  auto* timer = new QTimer(&window);
  QObject::connect(timer, &QTimer::timeout, [=, &window, &devices, idle_looks = 0]() mutable {
    idle_looks = window.is_busy() ? 0 : idle_looks + 1;
    if (idle_looks < kIdleLooks) return;
    timer->stop();
    if (!*failed && !devices.chosen().isEmpty() && devices.active().empty()) fail(devices.problem());
    QCoreApplication::exit(save_picture(window, path) && !*failed ? 0 : 1);
  });
  timer->start(kLookMs);
}

// A driver that is in a build or a kernel cannot be cancelled, and must not keep the program alive.
void limit_shutdown(int status, std::chrono::milliseconds limit) {
  std::thread([=] {
    std::this_thread::sleep_for(limit);
    std::_Exit(status);
  }).detach();
}

int show_window(EngineLink& link, const LaunchOptions& options) {
  link.session().console().capture_standard_output();
  const DesktopScheme desktop_scheme;
  MainWindow window(link);
  if (options.screenshot) {
    screenshot_when_idle(window, link.devices(), *options.screenshot);
  } else {
    window.keep_settings();
  }
  if (options.scheme) theme::apply(*options.scheme);
  if (options.size) window.resize(*options.size);
  if (!options.devices.isEmpty()) link.devices().choose(options.devices);
  window.pages().open_files(options.files, [&window, &options] {
    if (options.query) window.pages().run_query(*options.query);
    if (options.page) window.pages().show_page(*options.page);
  });
  window.show();

  const int status = QApplication::exec();
  limit_shutdown(status, std::chrono::seconds(10));
  return status;
}

// Once the window has saved its state, all that can be cut short is a program that is built again next time.
int run_window(const LaunchOptions& options) {
  EngineLink link;
  const int status = show_window(link, options);
  if (!options.screenshot) limit_shutdown(status, std::chrono::milliseconds(300));
  return status;
}

}  // namespace
}  // namespace clscope

int main(int argc, char** argv) {
  using namespace clscope;
  keep_freed_memory();
  report_file_size_limit_as_error();
  QCoreApplication::setOrganizationName("clscope");
  QCoreApplication::setApplicationName("clscope");
  QCoreApplication::setApplicationVersion(CLSCOPE_VERSION);
  const LaunchOptions options = read_launch_options(argc, argv);
  if (options.screenshot) {
    draw_offscreen();
  } else if (!has_display()) {
    print_error("there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. clscope-cli needs none.");
    return 1;
  }
  int only_the_name = 1;
  const std::unique_ptr<QApplication> application = start_application(only_the_name, argv);
  QApplication::setDesktopFileName("clscope");
  return run_window(options);
}
