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
constexpr double kLeastMilliseconds = 500;  // for what an action leaves to other threads

long peak_mebibytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

double processor_milliseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

// Does `action`, then runs the event loop for as long as `busy` says.
void watch(const char* name, const std::function<void()>& action, const std::function<bool()>& busy) {
  const Stopwatch whole;
  double longest = 0;
  double most_work = 0;
  const auto turn = [&](const std::function<void()>& work) {
    const Stopwatch wall;
    const double before = processor_milliseconds();
    work();
    most_work = std::max(most_work, processor_milliseconds() - before);
    longest = std::max(longest, wall.milliseconds());
  };
  turn(action);
  while (busy() || whole.milliseconds() < kLeastMilliseconds) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    turn([] { QCoreApplication::processEvents(); });
  }
  fmt::print("{:<16} longest stall {:5.1f} ms ({:.1f} ms on the processor)\n", name, longest, most_work);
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
