#include "ui/panels/capture/capture_view.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTabWidget>

#include "engine/capture/views/kernel_totals.h"
#include "engine/capture/views/wording.h"
#include "ui/engine_link.h"
#include "ui/panels/capture/details_pane.h"
#include "ui/panels/capture/findings_table.h"
#include "ui/panels/capture/kernel_table.h"
#include "ui/panels/capture/sheet_table.h"
#include "ui/panels/capture/timeline_view.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr int kMostOutputLines = 10'000;

QString tab_text(const QString& title, std::size_t count) {
  return QStringLiteral("%1 (%2)").arg(title, count_text(count));
}

}  // namespace

CaptureView::CaptureView(EngineLink& link)
    : link_(link),
      timeline_(new TimelineView),
      rows_(new QSplitter(Qt::Vertical)),
      tabs_(new QTabWidget),
      findings_(new FindingsTable),
      kernels_(new KernelTable(link)),
      output_(new QPlainTextEdit),
      details_(new DetailsPane),
      time_hint_(theme::caption()) {
  tabs_->addTab(findings_, tr("Findings"));
  tabs_->addTab(kernels_, tr("Kernels"));
  add_sheet("launches", Pick::Kind::Launch, tr("Launches"));
  add_sheet("builds", Pick::Kind::Build, tr("Builds"));
  add_sheet("transfers", Pick::Kind::Transfer, tr("Transfers"));
  add_sheet("buffers", Pick::Kind::Buffer, tr("Buffers"));
  add_sheet("calls", Pick::Kind::Call, tr("Calls"));
  output_->setAccessibleName(tr("The program's output"));
  output_->setReadOnly(true);
  output_->setFont(theme::fixed_font());
  output_->setMaximumBlockCount(kMostOutputLines);
  output_->setPlaceholderText(tr("The program has written nothing."));
  tabs_->addTab(output_, tr("Output"));
  start_output(false);

  auto* upper = new QWidget;
  auto* upper_layout = new QVBoxLayout(upper);
  upper_layout->setContentsMargins({});
  upper_layout->setSpacing(theme::kSpacing / 2);
  upper_layout->addWidget(timeline_, 1);
  upper_layout->addLayout(make_time_controls());
  auto* lower = new QSplitter;
  lower->addWidget(tabs_);
  lower->addWidget(details_);
  lower->setSizes({6700, 3300});
  rows_->addWidget(upper);
  rows_->addWidget(lower);
  rows_->setStretchFactor(1, 1);
  for (QSplitter* splitter : {rows_, lower}) splitter->setChildrenCollapsible(false);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(rows_);

  const auto follow = [this](Pick chosen) {
    pick(chosen);
    show_tab_of(chosen);
  };
  connect(timeline_, &TimelineView::picked, this, follow);
  connect(details_, &DetailsPane::picked, this, follow, Qt::QueuedConnection);
  connect(findings_, &FindingsTable::picked, this, &CaptureView::pick);
  connect(kernels_, &KernelTable::picked, this, &CaptureView::pick);
  connect(timeline_, &TimelineView::activated, this, &CaptureView::open);
  connect(details_, &DetailsPane::opened, this, &CaptureView::open);
  connect(findings_, &FindingsTable::opened, this, &CaptureView::open);
  connect(kernels_, &KernelTable::opened, this, &CaptureView::open);
  connect(timeline_, &TimelineView::stretch_changed, this, &CaptureView::show_tables);
}

QLayout* CaptureView::make_time_controls() {
  auto* row = new QHBoxLayout;
  row->addWidget(time_hint_, 1);
  const auto add = [&](const QString& text, const QString& tooltip, auto action) {
    auto* button = new QPushButton(text);
    button->setToolTip(tooltip);
    connect(button, &QPushButton::clicked, this, action);
    row->addWidget(button);
    return button;
  };
  zoom_to_ = add(tr("Zoom to it"), tr("Fill the timeline with the selected time"),
                 [this] { timeline_->zoom_to(*timeline_->stretch()); });
  clear_ = add(tr("Clear"), tr("List everything again"), [this] { timeline_->set_stretch(std::nullopt); });
  add(tr("Show all"), tr("Zoom out to the whole capture (Home)"), [this] { timeline_->show_all(); });
  return row;
}

void CaptureView::add_sheet(std::string_view name, Pick::Kind kind, const QString& title) {
  auto* table = sheets_.emplace_back(new SheetTable(link_, name, kind, title));
  tabs_->addTab(table, title);
  connect(table, &SheetTable::picked, this, &CaptureView::pick);
  connect(table, &SheetTable::opened, this, &CaptureView::open);
  connect(table, &SheetTable::listed, this, [this, table, title](std::size_t rows) {
    tabs_->setTabText(
        tabs_->indexOf(table),
        rows <= SheetTable::kMostRows
            ? tab_text(title, rows)
            : tr("%1 (the first %2 of %3)").arg(title, count_text(SheetTable::kMostRows), count_text(rows)));
  });
}

void CaptureView::show_study(CaptureStudyPtr study, bool same_capture) {
  const int old_height = study_ == nullptr ? 0 : timeline_->sizeHint().height();
  study_ = std::move(study);
  if (!same_capture) other_ = nullptr;
  timeline_->show_study(study_, same_capture);
  if (const int wanted = timeline_->sizeHint().height(); wanted != old_height) {
    const int upper =
        std::min(wanted + clear_->sizeHint().height() + theme::kSpacing, window()->height() * 2 / 5);
    rows_->setSizes({upper, std::max(rows_->height() - upper, 1)});
  }
  findings_->show_study(*study_);
  tabs_->setTabText(0, tab_text(tr("Findings"), study_->findings.size()));
  show_tables();
  const bool keeps = same_capture && is_in(*study_, picked_);
  pick(keeps ? picked_ : study_->findings.empty() ? Pick{} : Pick{Pick::Kind::Finding, 0});
  if (!same_capture)
    tabs_->setCurrentIndex(study_->findings.empty() && !study_->capture->launches.empty() ? 1 : 0);
}

void CaptureView::compare_with(capture::CapturePtr other) {
  other_ = std::move(other);
  show_tables();
  tabs_->setCurrentWidget(kernels_);
}

void CaptureView::show_tables() {
  const std::optional<capture::Span> stretch = timeline_->stretch();
  const capture::Span within = stretch.value_or(capture::kAllTime);
  kernels_->show_capture(study_->capture, within, other_);
  for (SheetTable* table : sheets_) {
    // A table that is out of sight has not counted the rows of a stretch.
    tabs_->setTabText(tabs_->indexOf(table),
                      stretch ? table->accessibleName()
                              : tab_text(table->accessibleName(), study_->sheets.at(table->sheet()).rows));
    table->show_study(study_, within);
  }
  zoom_to_->setVisible(stretch.has_value());
  clear_->setVisible(stretch.has_value());
  time_hint_->setText(stretch ? tr("The tables show the %1 from %2 on.")
                                    .arg(to_qt(capture::format_time(stretch->length())),
                                         to_qt(capture::instant_text(stretch->start)))
                              : tr("Scroll to zoom, and drag to pan. Drag along the ruler to filter the "
                                   "tables by time. Hatched time is clscope's own."));
}

void CaptureView::pick(Pick pick) {
  picked_ = is_in(*study_, pick) ? pick : Pick{};
  timeline_->set_picked(item_of(*study_, picked_));
  findings_->set_picked(picked_);
  for (SheetTable* table : sheets_) table->set_picked(picked_);
  link_.run(
      this, {"capture.details", {}, true},
      [study = study_, pick = picked_](Session&, const Progress&) { return details_of(*study, pick); },
      [this](const PickDetails& details) { details_->show_details(details); });
}

void CaptureView::show_tab_of(Pick pick) {
  for (SheetTable* table : sheets_) {
    if (table->kind() == pick.kind) tabs_->setCurrentWidget(table);
  }
}

void CaptureView::open(Pick pick) {
  pick = is_in(*study_, pick) ? openable(*study_, pick) : Pick{};
  if (pick.kind == Pick::Kind::None) return;
  const std::vector<capture::Index> launches = sheets_.front()->selected();
  if (pick.kind != Pick::Kind::Launch || !std::ranges::binary_search(launches, pick.index))
    return Q_EMIT opened(pick, 1);
  Q_EMIT opened({pick.kind, launches.front()}, launches.back() - launches.front() + 1);
}

void CaptureView::start_output(bool shown) {
  output_->clear();
  tabs_->setTabVisible(tabs_->indexOf(output_), shown);
}

void CaptureView::add_output(const QString& text) {
  output_->moveCursor(QTextCursor::End);
  output_->insertPlainText(text);
}

}  // namespace clscope
