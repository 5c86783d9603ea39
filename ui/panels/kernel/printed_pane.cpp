#include "ui/panels/kernel/printed_pane.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScrollBar>
#include <QTableView>

#include "engine/text/utf8.h"
#include "ui/engine_link.h"
#include "ui/models/console_model.h"
#include "ui/models/printed_model.h"
#include "ui/widgets/copy_action.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr int kFollowMilliseconds = 250;
constexpr const char* kPrintedTag = "kernel printf";

QString count_of(const PrintedLines& lines) {
  QString text = count_text(lines.kept, "line");
  if (lines.kept < lines.printed)
    text = PrintedPane::tr("%1 kept of %2 printed").arg(text, count_text(lines.printed));
  if (lines.chosen.size() < lines.kept)
    text = PrintedPane::tr("%1 of %2").arg(count_text(lines.chosen.size()), text);
  if (lines.chosen.size() > PrintedModel::kMostRows)
    text += PrintedPane::tr("; the first %1 are shown, and the filter finds the others")
                .arg(count_text(PrintedModel::kMostRows));
  return text;
}

}  // namespace

PrintedPane::PrintedPane(EngineLink& link, QWidget* parent)
    : QWidget(parent),
      link_(link),
      model_(new PrintedModel(this)),
      filter_(new QLineEdit),
      order_(new QComboBox),
      view_(new QTableView),
      count_(theme::caption()) {
  filter_->setAccessibleName(tr("Filter of the printed lines"));
  filter_->setPlaceholderText(tr("Only lines with this text"));
  filter_->setClearButtonEnabled(true);
  order_->setAccessibleName(tr("Order of the printed lines"));
  order_->addItems({tr("As printed"), tr("By first number"), tr("By whole line")});  // as in LineOrder
  order_->setToolTip(
      tr("Work-items print in any order. Start each line with the work-item's id,\nand sort by "
         "first number to read one work-item after the other."));
  count_->setObjectName("printed_count");
  make_view();
  connect(filter_, &QLineEdit::textChanged, this, &PrintedPane::refresh);
  connect(order_, &QComboBox::currentIndexChanged, this, &PrintedPane::refresh);
  connect(&following_, &QTimer::timeout, this, [this] {
    if (lines() != shown_lines_ && !link_.is_running(kPrintedTag)) refresh();
  });
  auto* row = new QHBoxLayout;
  row->addWidget(filter_, 1);
  row->addWidget(order_);
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(row);
  layout->addWidget(view_, 1);
  layout->addWidget(count_);
  clear();
}

void PrintedPane::make_view() {
  view_->setModel(model_);
  view_->setAccessibleName(tr("Printed by the last run"));
  view_->setShowGrid(false);
  view_->setWordWrap(false);
  view_->setTabKeyNavigation(false);
  view_->setSelectionMode(QAbstractItemView::ContiguousSelection);
  view_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  view_->horizontalHeader()->hide();
  view_->horizontalHeader()->setStretchLastSection(true);
  view_->verticalHeader()->hide();
  view_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  view_->verticalHeader()->setMinimumSectionSize(1);
  view_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 2);
  offer_copy(view_, [this] { copy(); });
  empty_ = EmptyState::over(view_, {}, {});
}

void PrintedPane::follow(std::shared_ptr<const PrintedText> text) {
  link_.discard(kPrintedTag);
  text_ = std::move(text);
  shown_lines_.reset();
  following_.start(kFollowMilliseconds);
}

void PrintedPane::stop_following() {
  if (!following_.isActive()) return;
  following_.stop();
  refresh();
}

void PrintedPane::clear() {
  following_.stop();
  link_.discard(kPrintedTag);
  text_.reset();
  show_lines({});
}

std::uint64_t PrintedPane::lines() const { return text_ ? text_->lines() : 0; }

void PrintedPane::refresh() {
  if (!text_) return;
  link_.run(
      this, {.tag = kPrintedTag, .aside = true},
      [text = text_, filter = filter_->text().toStdString(),
       order = static_cast<LineOrder>(order_->currentIndex())](Session&, const Progress& progress) {
        return text->choose(filter, order, progress);
      },
      [this](PrintedLines lines) { show_lines(std::move(lines)); });
}

void PrintedPane::show_lines(PrintedLines lines) {
  if (!text_) {
    empty_->set_text(tr("Nothing printed yet"), tr("Put a printf in the kernel and press Run."));
  } else if (lines.printed > 0) {
    empty_->set_text(tr("No line matches"), tr("Clear the filter to see them all."));
  } else if (following_.isActive()) {
    empty_->set_text(tr("Nothing printed yet"), tr("Drivers hold printf back until the work ends."));
  } else {
    empty_->set_text(tr("The last run printed nothing"), {});
  }
  shown_lines_ = lines.printed;
  count_->setText(count_of(lines));
  Q_EMIT lines_changed(lines.printed);

  const int place = view_->verticalScrollBar()->value();
  const auto longest = static_cast<int>(std::min(lines.longest, kBytesInCell));
  view_->horizontalHeader()->setMinimumSectionSize(
      QFontMetrics(theme::fixed_font()).horizontalAdvance(QString(longest + 2, '0')));
  model_->show(std::move(lines));
  view_->doItemsLayout();
  view_->verticalScrollBar()->setValue(place);
}

void PrintedPane::copy() const {
  std::string text;
  for (const QItemSelectionRange& range : view_->selectionModel()->selection()) {
    for (int row = range.top(); row <= range.bottom(); ++row) text.append(model_->lines()[row]) += '\n';
  }
  if (!text.empty()) QApplication::clipboard()->setText(to_qt(printable(text)));
}

}  // namespace clscope
