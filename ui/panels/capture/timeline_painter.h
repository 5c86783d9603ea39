// Draws the timeline. Its cost follows the pixels, not the calls.
#pragma once

#include "ui/panels/capture/timeline_layout.h"

class QPainter;
class QPalette;

namespace clscope {

// `stretch` is the selected time, if any, and `picked` is outlined and linked to its counterpart.
void paint_timeline(QPainter& painter, const QPalette& palette, const TimelineLayout& layout,
                    std::optional<capture::Span> stretch, capture::Item picked);

}  // namespace clscope
