// console_benchmark: the longest stall of the GUI thread, and the growth of memory, while a million lines
// pour into the console panel and are then searched, copied and cleared.
#include <fmt/core.h>
#include <sys/resource.h>

#include <QApplication>
#include <QLineEdit>
#include <QPushButton>
#include <atomic>

#include "engine/console/console.h"
#include "engine/job/stopwatch.h"
#include "ui/panels/console/console_panel.h"

namespace {

using namespace clscope;

constexpr int kLines = 1000000;

long peak_mebibytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

// Does `action`, then runs the event loop for as long as `busy` says.
void watch(const char* name, const std::function<void()>& action, const std::function<bool()>& busy) {
  const Stopwatch whole;
  action();
  double longest = whole.milliseconds();
  do {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const Stopwatch turn;
    QCoreApplication::processEvents();
    longest = std::max(longest, turn.milliseconds());
  } while (busy());
  fmt::print("{:<18} {:6.0f} ms, longest stall {:5.1f} ms\n", name, whole.milliseconds(), longest);
}

}  // namespace

int main(int argc, char** argv) {
  setenv("QT_QPA_PLATFORM", "offscreen", 0);
  const QApplication application(argc, argv);
  Console console;
  ConsolePanel panel(console);
  panel.resize(1280, 400);
  panel.show();
  console.write(LineKind::Driver, "", "", "a first line, so that the fonts are loaded");
  while (panel.is_busy()) QCoreApplication::processEvents();
  QCoreApplication::processEvents();
  const long before = peak_mebibytes();

  std::atomic<bool> writing = true;
  std::jthread writer;
  const auto busy = [&] { return writing || panel.is_busy(); };
  const auto write = [&] {
    console.printing_starts("NVIDIA H100 80GB HBM3", "saxpy");
    for (int line = 0; line < kLines; ++line) {
      console.printed("NVIDIA H100 80GB HBM3",
                      fmt::format("item {}: x = {}, y = {}\n", line, line * 0.5, line % 97));
    }
    writing = false;
  };
  watch(
      "a million lines", [&] { writer = std::jthread(write); }, busy);
  fmt::print("memory grew by {} MiB; {} lines held\n", peak_mebibytes() - before,
             console.read().lines.size());

  watch(
      "search", [&] { panel.findChild<QLineEdit*>()->setText("y = 42"); }, busy);
  watch(
      "end the search", [&] { panel.findChild<QLineEdit*>()->clear(); }, busy);
  for (QPushButton* button : panel.findChildren<QPushButton*>()) {
    if (button->text() == "Copy" || button->text() == "Clear")
      watch(
          qPrintable(button->text()), [&] { button->click(); }, busy);
  }
}
