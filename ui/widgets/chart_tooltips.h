// What a chart says of one of its points or cells, as plain text.
#pragma once

#include "ui/widgets/chart_shapes.h"

namespace clscope {

QString tooltip_of(const Chart& chart, ChartHit hit);

// `place` runs from 0 to 1 across the whole map. Empty outside it.
QString tooltip_of(const HeatMap& map, QPointF place);

}  // namespace clscope
