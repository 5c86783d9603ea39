// timeline_frames FILE: opens a capture as the page does, then zooms and pans its timeline off the screen.
#include <fmt/core.h>

#include <QApplication>
#include <QImage>
#include <algorithm>

#include "engine/job/stopwatch.h"
#include "ui/panels/capture/timeline_view.h"

int main(int argc, char** argv) {
  using namespace clscope;
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  const CaptureStudyPtr study = study_capture(argv[1], {});
  TimelineView view;
  view.resize(1900, 300);
  view.show_study(study, false);
  view.show();
  QImage picture(view.size(), QImage::Format_RGB32);
  std::vector<double> frames;
  for (int frame = 0; frame < 200; ++frame) {
    const Stopwatch watch;
    frame % 2 == 0 ? view.zoom(1.15, 1000) : view.pan(40);
    view.render(&picture);
    frames.push_back(watch.milliseconds());
  }
  std::ranges::sort(frames);
  fmt::print(
      "the page opens it in {:.2f} s; a frame of 1,900 pixels takes {:.1f} ms, and {:.1f} ms at the 95th "
      "percentile\n",
      study->milliseconds / 1000, frames[frames.size() / 2], frames[frames.size() * 95 / 100]);
}
