// All that a capture knows about one picked thing, as text.
#pragma once

#include "ui/panels/capture/study.h"

namespace clscope {

struct PickDetails {
  struct Fact {
    std::string name, value;
    Pick link;  // what it refers to
  };
  struct Section {
    std::string title;
    std::vector<Fact> facts;
  };

  std::string title;
  std::string text;  // a few sentences
  std::vector<Section> sections;
  std::string source;
  int source_line = 0;  // of the kernel
  Pick opens;           // the launch to replay, or the build to edit
};

// Reads the file, so keep it off the GUI thread.
PickDetails details_of(const CaptureStudy& study, Pick pick);

// The launch or the build that it is, or stands for.
Pick openable(const CaptureStudy& study, Pick pick);

}  // namespace clscope
