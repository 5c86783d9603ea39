#include "ui/panels/profile/code_dialog.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QSplitter>
#include <QTreeWidget>
#include <algorithm>

#include "engine/profile/profile_text.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr std::size_t kMostCodeLines = 20'000;
enum SourceColumn : std::uint8_t { kLine, kRead, kWritten, kLocal, kFlops, kAccess, kText };

QTreeWidget* make_list(const QString& name, const QStringList& titles) {
  auto* list = new QTreeWidget;
  list->setAccessibleName(name);
  list->setHeaderLabels(titles);
  list->setRootIsDecorated(false);
  list->setUniformRowHeights(true);
  list->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  return list;
}

// Figures to the right, and the last column as code.
QTreeWidgetItem* add_row(QTreeWidget& list, const QStringList& texts) {
  auto* row = new QTreeWidgetItem(&list, texts);
  for (int column = 0; column + 1 < texts.size(); ++column)
    row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  row->setForeground(0, theme::muted_text());
  row->setFont(static_cast<int>(texts.size()) - 1, theme::fixed_font());
  return row;
}

void fit_columns(QTreeWidget& list) {
  for (int column = 0; column < list.columnCount(); ++column) list.resizeColumnToContents(column);
}

}  // namespace

CodeDialog::CodeDialog(const StepProfile& step, const ProgramCode& program, QWidget* parent)
    : QDialog(parent),
      source_(make_list(tr("Source with its counts"), {tr("Line"), tr("Read"), tr("Written"), tr("Local"),
                                                       tr("Flops"), tr("Access"), tr("Source")})),
      code_(make_list(tr("Generated code"),
                      {tr("Line"), tr("Generated %1").arg(to_qt(step.resources.code_language))})) {
  setWindowTitle(tr("Source and code of %1").arg(to_qt(step.kernel)));
  setAttribute(Qt::WA_DeleteOnClose);
  auto* halves = new QSplitter;
  halves->setChildrenCollapsible(false);
  halves->addWidget(source_);
  halves->addWidget(code_);
  halves->setSizes({760, 420});
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  const bool is_estimate = step.counts && step.counts->is_estimate();
  auto* footer = new QHBoxLayout;
  footer->addWidget(theme::caption((is_estimate ? tr("Counts are estimates for the whole launch.")
                                                : tr("Counts are of the whole launch.")) +
                                   tr(" Read and Written are global memory. Choose a line to see its code.")),
                    1);
  footer->addWidget(buttons);
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(halves, 1);
  layout->addLayout(footer);
  resize(1200, 600);

  connect(source_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* row) {
    const int line = source_->indexOfTopLevelItem(row) + 1;
    mark_code_of(line <= source_lines_ ? line : 0, !code_->hasFocus());
  });
  connect(code_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* row) {
    if (row != nullptr) source_->setCurrentItem(source_->topLevelItem(row->text(0).toInt() - 1));
  });
  add_code(step.resources);
  add_source(step, program);
}

void CodeDialog::add_source(const StepProfile& step, const ProgramCode& program) {
  const QString text = program.form == ProgramForm::Source ? to_qt(program.main.source) : QString();
  for (QString line : text.split('\n'))
    add_row(*source_,
            {QString::number(++source_lines_), "", "", "", "", "", line.replace('\t', "  ").remove('\r')});
  QTreeWidgetItem* busiest = nullptr;
  double most = 0;
  for (const SiteCounts& line : step.counts.value_or(StepCounts()).lines) {
    const WorkCounts& counts = line.counts;
    const bool is_own = line.file.empty() && line.line <= source_lines_;
    QTreeWidgetItem* row = is_own ? source_->topLevelItem(line.line - 1)
                                  : add_row(*source_, {QString::number(line.line), "", "", "", "", "",
                                                       tr("in %1").arg(to_qt(line.file))});
    row->setText(kRead, to_qt(counted_bytes_text(counts.bytes_read)));
    row->setText(kWritten, to_qt(counted_bytes_text(counts.bytes_written)));
    row->setText(kLocal, to_qt(counted_bytes_text(counts.local_bytes)));
    row->setText(kFlops, to_qt(operations_text(counts.flops)));
    row->setText(kAccess, to_qt(access_text(line)));
    row->setForeground(kAccess, theme::text(theme::Tone::Warning));
    if (const double work = counts.bytes() + counts.local_bytes + counts.flops; work > most)
      std::tie(most, busiest) = std::pair(work, row);
  }
  fit_columns(*source_);
  for (const int column : {kLocal, kAccess})
    source_->setColumnHidden(column, source_->findItems("?*", Qt::MatchWildcard, column).isEmpty());
  source_->setCurrentItem(busiest);
}

void CodeDialog::add_code(const KernelResources& resources) {
  for (std::size_t index = 0; index < std::min(resources.code.size(), kMostCodeLines); ++index) {
    const auto& [text, line] = resources.code[index];
    add_row(*code_, {line > 0 ? QString::number(line) : QString(), to_qt(text)});
  }
  if (resources.code.size() > kMostCodeLines)
    add_row(*code_, {"", tr("and %1 more").arg(count_text(resources.code.size() - kMostCodeLines))});
  fit_columns(*code_);
  EmptyState::over(code_, tr("No code to show"),
                   tr("NVIDIA's driver shows its code, and PoCL where objdump is installed."));
}

void CodeDialog::mark_code_of(int line, bool scroll) {
  for (int index = 0; index < code_->topLevelItemCount(); ++index) {
    QTreeWidgetItem* row = code_->topLevelItem(index);
    const bool belongs = line > 0 && row->text(0).toInt() == line;
    for (const int column : {0, 1})
      row->setBackground(column, belongs ? QBrush(theme::background(theme::Tone::Note)) : QBrush());
    if (belongs && std::exchange(scroll, false))
      code_->scrollToItem(row, QAbstractItemView::PositionAtCenter);
  }
}

}  // namespace clscope
