#include "ui/panels/query/views/start_pane.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QProgressBar>
#include <QPushButton>
#include <QStackedLayout>
#include <QTimer>

#include <QTableView>
#include "ui/models/result_model.h"
#include "ui/panels/query/state/sample_table.h"
#include "ui/panels/query/state/table_set.h"
#include "ui/panels/query/views/result_grid.h"
#include "ui/widgets/icon.h"
#include "ui/widgets/recent_list.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr int kWidth = 520;
constexpr int kBarSteps = 1000;

QLabel* centred(QLabel* label) {
  label->setAlignment(Qt::AlignCenter);
  return label;
}

}  // namespace

StartPane::StartPane(const EngineLink& link, TableSet& tables, QWidget* parent)
    : QWidget(parent),
      link_(link),
      tables_(tables),
      stack_(new QStackedLayout(this)),
      loading_(centred(theme::heading({}, 1.3))),
      stage_(centred(theme::caption())),
      bar_(new QProgressBar),
      poll_(new QTimer(this)),
      preview_title_(theme::caption(tr("The first rows. Later ones may still change a column's type."))),
      preview_(new ResultGrid) {
  stack_->addWidget(make_invitation());
  stack_->addWidget(make_progress());
  // The first look comes late enough that a small file never shows a bar.
  poll_->setInterval(120);
  connect(poll_, &QTimer::timeout, this, &StartPane::show_progress);
  const auto show_preview = [this](const std::vector<ResultColumn>& columns, const std::vector<Row>& rows) {
    preview_->model().show_rows(columns, rows.size(), rows);
    for (QWidget* part : std::initializer_list<QWidget*>{preview_title_, preview_})
      part->setVisible(!columns.empty());
    if (!columns.empty()) show_progress();
  };
  connect(&tables, &TableSet::previewed, this, show_preview);
  connect(&tables, &TableSet::loading_changed, this, [this, show_preview] {
    show_preview({}, {});
    tables_.is_loading() ? poll_->start() : show_progress();
  });
}

QWidget* StartPane::make_invitation() {
  auto* open = new QPushButton(line_icon("open"), tr("Open a file…"));
  open->setToolTip(tr("Choose a data file or a saved workspace (Ctrl+O)"));
  auto* sample = new QPushButton(line_icon("query"), tr("Try the sample"));
  sample->setObjectName("sample");
  sample->setToolTip(
      tr("%1 of made-up courier trips, generated on the spot").arg(count_text(kSampleRows, "row")));
  connect(open, &QPushButton::clicked, this, &StartPane::browse_wanted);
  connect(sample, &QPushButton::clicked, this, [this] { tables_.load({}); });
  auto* buttons = new QHBoxLayout;
  buttons->addStretch();
  for (QPushButton* button : {open, sample}) {
    button->setMinimumSize(150, 32);
    buttons->addWidget(button);
  }
  buttons->addStretch();

  auto* pane = new QWidget;
  auto* layout = new QVBoxLayout(pane);
  layout->addStretch(2);
  layout->addWidget(centred(theme::heading(tr("Drop a data file here"), 1.6)));
  layout->addWidget(
      centred(theme::caption(tr("CSV, a tool's log, JSON, Excel, Parquet, Arrow, NumPy or a raw buffer.\n"
                                "You get guaranteed bounds at once, then the exact answer."))));
  layout->addSpacing(theme::kMargin);
  layout->addLayout(buttons);
  layout->addSpacing(2 * theme::kMargin);
  auto* recent = new RecentList;
  connect(recent, &RecentList::file_wanted, this, &StartPane::file_wanted);
  layout->addWidget(recent);
  layout->addStretch(3);
  return pane;
}

QWidget* StartPane::make_progress() {
  auto* cancel = new QPushButton(tr("Cancel"));
  cancel->setObjectName("cancel_load");
  cancel->setToolTip(tr("Stop loading (Esc)"));
  connect(cancel, &QPushButton::clicked, &tables_, &TableSet::cancel);
  bar_->setAccessibleName(tr("Progress of the load"));
  bar_->setFixedWidth(kWidth * 3 / 4);
  loading_->setWordWrap(true);
  auto* pane = new QWidget;
  auto* layout = new QVBoxLayout(pane);
  layout->addStretch(2);
  layout->addWidget(loading_);
  layout->addWidget(bar_, 0, Qt::AlignCenter);
  layout->addWidget(stage_);
  layout->addWidget(cancel, 0, Qt::AlignCenter);
  preview_->table().setObjectName("preview");
  preview_->table().setAccessibleName(tr("The first rows"));
  layout->addWidget(preview_title_);
  layout->addWidget(preview_, 100);
  layout->addStretch(3);
  return pane;
}

void StartPane::show_progress() {
  stack_->setCurrentIndex(tables_.is_loading() ? 1 : 0);
  if (!tables_.is_loading()) return poll_->stop();
  const Activity activity = link_.activity();
  loading_->setText(activity.title);
  stage_->setText(activity.stage);
  bar_->setRange(0, activity.fraction < 0 ? 0 : kBarSteps);
  bar_->setValue(static_cast<int>(activity.fraction * kBarSteps));
}

void StartPane::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  QColor edge = theme::muted_text();
  edge.setAlphaF(0.5F);
  painter.setPen(QPen(edge, 1.5, Qt::DashLine));
  painter.setBrush(palette().base());
  painter.drawRoundedRect(rect().adjusted(2, 2, -2, -2), 10, 10);
}

}  // namespace clscope
