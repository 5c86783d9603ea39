// A capture with all that the page shows of it, worked out off the GUI thread.
#pragma once

#include <map>

#include "engine/capture/findings/findings.h"
#include "engine/capture/views/lanes.h"
#include "engine/capture/views/sheets.h"

namespace clscope {

struct CaptureStudy {
  capture::CapturePtr capture;
  std::vector<capture::Finding> findings;
  std::vector<capture::Lane> lanes;
  std::vector<capture::MemoryStep> memory;
  std::uint64_t memory_peak = 0;
  std::map<std::string_view, capture::Sheet> sheets;
  std::vector<int> kernel_colours;  // by kernel; one name has one colour
  double milliseconds = 0;          // that all this took
};
using CaptureStudyPtr = std::shared_ptr<const CaptureStudy>;

CaptureStudyPtr study_capture(const std::filesystem::path& path, const Progress& progress);

// What the user has picked, in a table or on the timeline.
struct Pick {
  enum class Kind : std::uint8_t { None, Call, Launch, Transfer, Build, Buffer, Finding };
  Kind kind = Kind::None;
  capture::Index index = 0;
  bool operator==(const Pick&) const = default;
};

Pick pick_of(capture::Item item);
// Where it is on the timeline. The index is kNone where it has no place there.
capture::Item item_of(const CaptureStudy& study, Pick pick);
bool is_in(const CaptureStudy& study, Pick pick);

}  // namespace clscope
