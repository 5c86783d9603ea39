// A kernel's point under the roof of its device's measured peaks.
#pragma once

#include "engine/profile/profile.h"
#include "ui/widgets/chart.h"

namespace clscope {

// Of integer operations for a kernel that does little else.
Chart roofline_chart(const Performance& performance, const QString& name);

}  // namespace clscope
