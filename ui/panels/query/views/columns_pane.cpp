#include "ui/panels/query/views/columns_pane.h"

#include <QApplication>
#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QSpinBox>
#include <QStyledItemDelegate>
#include <QTreeView>

#include "ui/models/columns_model.h"
#include "ui/panels/query/state/exploration.h"
#include "ui/panels/query/state/table_set.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

// The name and the type on one line, and the range below them.
class ColumnDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  // Whether the last click was on a tick rather than on its column.
  bool ticked() const { return ticked_; }

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {100, 2 * option.fontMetrics.height() + 2};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& given, const QModelIndex& index) const override {
    QStyleOptionViewItem option = given;
    initStyleOption(&option, index);
    const QString name = std::exchange(option.text, " ");
    QStyle* style = option.widget->style();
    style->drawControl(QStyle::CE_ItemViewItem, &option, painter, option.widget);
    QRect line =
        style->subElementRect(QStyle::SE_ItemViewItemText, &option, option.widget).adjusted(4, 2, -6, 0);
    line.setHeight(option.fontMetrics.height());

    const bool selected = option.state.testFlag(QStyle::State_Selected);
    const QColor strong = option.palette.color(selected ? QPalette::HighlightedText : QPalette::Text);
    const auto draw = [&](const QString& text, const QFont& font, QRect area, Qt::Alignment alignment) {
      painter->setFont(font);
      painter->drawText(area, static_cast<int>(alignment | Qt::AlignVCenter),
                        QFontMetrics(font).elidedText(text, Qt::ElideRight, area.width()));
    };
    QFont small = option.font;
    if (small.pointSizeF() > 0) small.setPointSizeF(small.pointSizeF() * 0.9);
    const QString type = index.data(ColumnsModel::kTypeRole).toString();
    painter->save();
    painter->setPen(selected ? strong : theme::muted_text());
    draw(type, small, line, Qt::AlignRight);
    draw(index.data(ColumnsModel::kRangeRole).toString(), small, line.translated(0, line.height() - 2),
         Qt::AlignLeft);
    painter->setPen(strong);
    option.font.setBold(!index.parent().isValid());
    draw(name, option.font, line.adjusted(0, 0, -QFontMetrics(small).horizontalAdvance(type) - 6, 0),
         Qt::AlignLeft);
    painter->restore();
  }

 protected:
  bool editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override {
    ticked_ = QStyledItemDelegate::editorEvent(event, model, option, index);
    return ticked_;
  }

 private:
  bool ticked_ = false;
};

QString origin_of(const LoadedTable& table) {
  QStringList lines;
  for (const std::filesystem::path& file : table.source.files) lines << to_qt(file.string());
  if (lines.isEmpty()) lines << ColumnsPane::tr("A generated sample");
  return lines.mid(0, 10).join('\n');
}

}  // namespace

ColumnsPane::ColumnsPane(TableSet& tables, Exploration& exploration, QWidget* parent)
    : QWidget(parent),
      tables_(tables),
      exploration_(exploration),
      model_(new ColumnsModel(this)),
      tree_(new QTreeView),
      memory_(theme::caption()),
      budget_(new QSpinBox) {
  auto* delegate = new ColumnDelegate(this);
  tree_->setObjectName("columns");
  tree_->setAccessibleName(tr("Tables and columns"));
  tree_->setModel(model_);
  tree_->setItemDelegate(delegate);
  tree_->setHeaderHidden(true);
  tree_->setUniformRowHeights(true);
  tree_->setIndentation(0);
  tree_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  tree_->setContextMenuPolicy(Qt::CustomContextMenu);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(4);
  layout->addWidget(tree_, 1);
  layout->addLayout(make_memory_rows());

  const auto pick = [this, delegate](const QModelIndex& index) {
    if (!delegate->ticked()) Q_EMIT picked(model_->table_of(index), model_->column_of(index));
  };
  connect(tree_, &QTreeView::clicked, this, pick);
  connect(tree_, &QTreeView::activated, this, pick);
  connect(tree_, &QTreeView::customContextMenuRequested, this, &ColumnsPane::show_menu);
  connect(model_, &ColumnsModel::linked_changed, &exploration, &Exploration::set_linked);
  connect(&tables, &TableSet::tables_changed, this, &ColumnsPane::show_tables);
  connect(&tables, &TableSet::memory_changed, this, &ColumnsPane::show_memory);
  connect(&exploration, &Exploration::findings_changed, this, &ColumnsPane::mark_charted_column);
  show_memory();
}

QLayout* ColumnsPane::make_memory_rows() {
  memory_->setObjectName("memory");
  memory_->setToolTip(theme::plain_tooltip(
      tr("Tables: their bit planes and dictionaries in the host's memory, which a CPU device shares.\n"
         "On device: copies of those planes in a device's own memory.\n"
         "Packed copies: kept for speed, and dropped when memory is short.")));
  budget_->setObjectName("budget");
  budget_->setAccessibleName(tr("Device memory budget"));
  budget_->setToolTip(
      theme::plain_tooltip(tr("The most device memory that tables may take. What does not fit stays on the "
                              "host; answers are the same.")));
  budget_->setRange(0, 1 << 22);
  budget_->setSingleStep(256);
  budget_->setSuffix(" MiB");
  budget_->setSpecialValueText(tr("Automatic"));
  budget_->setKeyboardTracking(false);
  connect(budget_, &QSpinBox::valueChanged, this,
          [this](int mebibytes) { tables_.set_memory_budget(static_cast<std::uint64_t>(mebibytes) << 20); });
  QLabel* label = theme::caption(tr("Device budget"));
  label->setWordWrap(false);
  auto* rows = new QGridLayout;
  rows->addWidget(memory_, 0, 0, 1, 2);
  rows->addWidget(label, 1, 0);
  rows->addWidget(budget_, 1, 1);
  return rows;
}

int ColumnsPane::budget_mebibytes() const { return budget_->value(); }
void ColumnsPane::set_budget_mebibytes(int mebibytes) { budget_->setValue(mebibytes); }

void ColumnsPane::show_memory() {
  const MemoryUse& use = tables_.memory();
  std::uint64_t table_bytes = 0;  // known here without waiting for the worker
  for (const LoadedTable& loaded : tables_.tables()) {
    table_bytes += loaded.imported.table->plane_bytes() + loaded.imported.table->dictionary_bytes();
  }
  QStringList lines{tr("Tables take %1").arg(bytes_text(table_bytes))};
  if (use.device_bytes > 0) lines << tr("Copies on the device take %1").arg(bytes_text(use.device_bytes));
  lines << tr("Packed copies for speed: %1")
               .arg(use.packed_bytes > 0 ? bytes_text(use.packed_bytes) : tr("none"));
  memory_->setText(lines.join('\n'));
}

void ColumnsPane::show_tables() {
  std::vector<ColumnsModel::Entry> entries;
  const auto& linked = exploration_.question().linked;
  for (const LoadedTable& table : tables_.tables()) {
    const std::string& name = table.source.name;
    entries.push_back({name, table.imported.table,
                       origin_of(table) + '\n' + tr("Loaded in %1").arg(time_text(table.load_milliseconds)),
                       linked.contains(name) ? linked.at(name) : std::vector<std::string>{}});
  }
  model_->set_tables(std::move(entries));
  tree_->setIndentation(tables_.tables().size() > 1 ? 14 : 0);
  tree_->expandAll();
  show_memory();
}

void ColumnsPane::mark_charted_column() {
  const auto& pictures = exploration_.findings().pictures;
  if (!pictures) return;
  const QModelIndex index =
      pictures->histogram ? model_->index_of(exploration_.table(), pictures->chart.choice.x) : QModelIndex();
  if (std::exchange(marked_, index) == index) return;
  if (index.isValid()) {
    tree_->setCurrentIndex(index);
  } else {
    tree_->clearSelection();
  }
}

void ColumnsPane::show_menu(QPoint at) {
  const QModelIndex index = tree_->indexAt(at).isValid() ? tree_->indexAt(at) : tree_->currentIndex();
  const LoadedTable* loaded = tables_.find(model_->table_of(index));
  if (loaded == nullptr) return;
  const TableSource source = loaded->source;
  const std::string column = model_->column_of(index);
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addAction(tr("&Insert the name in the query"), this,
                  [=, this] { Q_EMIT name_wanted(to_qt(sql_name(column.empty() ? source.name : column))); });
  menu->addSeparator();
  if (!source.files.empty()) {
    menu->addAction(tr("Import &options"), this, [=, this] { Q_EMIT import_options_wanted(source.name); });
    menu->addAction(tr("&Reload the table"), this, [=, this] { tables_.load(source); });
  }
  menu->addAction(tr("&Close the table"), this, [=, this] { Q_EMIT removal_wanted(source.name); });
  menu->popup(tree_->viewport()->mapToGlobal(at));
}

}  // namespace clscope
