// The look that the Capture page's tables share.
#pragma once

#include <QHeaderView>
#include <QTableView>

#include "ui/widgets/theme.h"

namespace clscope {

inline void set_up_rows(QTableView& view, const QString& name) {
  view.setAccessibleName(name);
  view.setSelectionBehavior(QAbstractItemView::SelectRows);
  view.setSelectionMode(QAbstractItemView::SingleSelection);
  view.setEditTriggers(QAbstractItemView::NoEditTriggers);
  view.setShowGrid(false);
  view.setAlternatingRowColors(true);
  view.setWordWrap(false);
  view.setTabKeyNavigation(false);
  view.setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  view.verticalHeader()->hide();
  view.verticalHeader()->setDefaultSectionSize(view.fontMetrics().height() + theme::kMargin);
  view.horizontalHeader()->setHighlightSections(false);
  view.horizontalHeader()->setStretchLastSection(true);
  view.horizontalHeader()->setResizeContentsPrecision(50);
}

inline void fit_columns(QTableView& view) {
  for (int column = 0; column + 1 < view.model()->columnCount(); ++column) {
    view.resizeColumnToContents(column);
    view.setColumnWidth(column, std::min(view.columnWidth(column) + theme::kSpacing,
                                         40 * view.fontMetrics().averageCharWidth()));
  }
}

}  // namespace clscope
