#include "ui/panels/devices/property_panel.h"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QTreeView>
#include <algorithm>

#include "ui/models/property_tree_model.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {

namespace {

constexpr int kCellMargins = 16;

int wrapped_height(const QFontMetrics& letters, const QString& text, int width) {
  return letters.boundingRect(0, 0, std::max(width - kCellMargins, 1), 0, Qt::TextWordWrap, text).height();
}

// Values and OpenCL names wrap, so that none is cut. A tree's rows are otherwise no higher than one line of
// text.
class RoomyRows : public QStyledItemDelegate {
 public:
  explicit RoomyRows(QTreeView* tree) : QStyledItemDelegate(tree), tree_(tree) {}

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const QString text = wraps(index) ? displayText(index.data(), {}) : QString();
    const int height = wrapped_height(option.fontMetrics, text, tree_->columnWidth(index.column()));
    return {0, std::max(height, option.fontMetrics.height()) + 4};
  }

  // A zero-width space lets a line break after an underscore.
  QString displayText(const QVariant& value, const QLocale& /*locale*/) const override {
    return value.toString().replace('_', QStringLiteral("_\u200b"));
  }

 protected:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
    QStyledItemDelegate::initStyleOption(option, index);
    option->features.setFlag(QStyleOptionViewItem::WrapText, wraps(index));
  }

 private:
  bool wraps(const QModelIndex& index) const {
    return index.column() > 0 && index.column() + 1 < tree_->model()->columnCount() &&
           !tree_->isColumnHidden(index.column());
  }

  const QTreeView* tree_;
};

// Of the first column, for the rows under `parent` that are open.
int widest_label(const QTreeView& tree, const QModelIndex& parent = {}) {
  int widest = 0;
  for (int row = 0; row < tree.model()->rowCount(parent); ++row) {
    const QModelIndex index = tree.model()->index(row, 0, parent);
    widest = std::max({widest, tree.fontMetrics().horizontalAdvance(index.data().toString()) + kCellMargins,
                       tree.isExpanded(index) ? widest_label(tree, index) : 0});
  }
  return widest + tree.indentation();
}

}  // namespace

PropertyPanel::PropertyPanel()
    : model_(new PropertyTreeModel(this)),
      search_(new QLineEdit),
      differences_only_(new QCheckBox(tr("Differences &only"))),
      hint_(theme::caption(tr("Ctrl+click two or more devices to compare them."))),
      tree_(new QTreeView) {
  search_->setPlaceholderText(tr("Search names, values and meanings"));
  search_->setAccessibleName(tr("Search properties"));
  search_->setClearButtonEnabled(true);
  differences_only_->setToolTip(tr("Hide the properties in which the selected devices agree"));
  hint_->setWordWrap(false);
  tree_->setModel(model_);
  tree_->setObjectName("properties");
  tree_->setAccessibleName(tr("Properties"));
  tree_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  tree_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  tree_->header()->setDefaultAlignment(Qt::Alignment(Qt::AlignLeft | Qt::AlignVCenter | Qt::TextWordWrap));
  connect(tree_->header(), &QHeaderView::sectionResized, tree_,
          [this] { Q_EMIT tree_->itemDelegate()->sizeHintChanged({}); });
  tree_->setIndentation(fontMetrics().height());
  tree_->setItemDelegate(new RoomyRows(tree_));
  tree_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  tree_->setAllColumnsShowFocus(true);
  empty_ = EmptyState::over(tree_, {}, {});
  add_copy_actions();

  auto* controls = new QHBoxLayout;
  controls->addWidget(search_, 1);
  controls->addWidget(differences_only_);
  controls->addWidget(hint_);
  controls->addStretch(1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, theme::kSpacing, 0, 0);
  layout->setSpacing(theme::kSpacing);
  layout->addLayout(controls);
  layout->addWidget(tree_);

  const auto filter = [this] {
    model_->set_filter(search_->text(), differences_only_->isChecked());
    arrange_rows();
    arrange_columns();
  };
  connect(search_, &QLineEdit::textChanged, this, filter);
  connect(differences_only_, &QCheckBox::toggled, this, filter);
  arrange_rows();
}

void PropertyPanel::add_copy_actions() {
  auto* copy = new QAction(tr("&Copy"), this);
  copy->setShortcut(QKeySequence::Copy);
  copy->setShortcutContext(Qt::WidgetShortcut);
  connect(copy, &QAction::triggered, this, [this] {
    QApplication::clipboard()->setText(model_->text_of(tree_->selectionModel()->selectedRows()));
  });
  tree_->addAction(copy);
  tree_->addAction(tr("Copy this ce&ll"), this,
                   [this] { QApplication::clipboard()->setText(tree_->currentIndex().data().toString()); });
  tree_->addAction(tr("Select &all"), tree_, &QTreeView::selectAll);
  tree_->addAction(tr("&Expand all"), tree_, &QTreeView::expandAll);
  tree_->addAction(tr("C&ollapse all"), tree_, &QTreeView::collapseAll);
  tree_->setContextMenuPolicy(Qt::ActionsContextMenu);
}

void PropertyPanel::show_devices(const std::vector<ReportedDevice>& devices) {
  // A rescan or a new order that changes nothing leaves the user's place in the tree alone.
  const auto same = [](const ReportedDevice& first, const ReportedDevice& second) {
    return first.info.id == second.info.id && first.info.properties == second.info.properties &&
           first.info.unusable == second.info.unusable && first.measurements == second.measurements &&
           first.fit == second.fit;
  };
  if (std::ranges::equal(devices, shown_, same)) return;
  shown_ = devices;
  const int place = tree_->verticalScrollBar()->value();
  model_->set_devices(devices);
  arrange_rows();
  arrange_columns();
  tree_->doItemsLayout();
  tree_->verticalScrollBar()->setValue(place);
}

void PropertyPanel::focus_search() {
  search_->setFocus();
  search_->selectAll();
}

bool PropertyPanel::is_narrowed_or_compares() const {
  return shown_.size() > 1 || !search_->text().trimmed().isEmpty();
}

QString PropertyPanel::markdown(Identifiers identifiers) const {
  return to_qt(comparison_markdown(shown_, search_->text().toStdString(),
                                   differences_only_->isChecked() && shown_.size() > 1, identifiers));
}

void PropertyPanel::arrange_rows() {
  const bool comparing = model_->device_count() > 1;
  const bool searching = !search_->text().trimmed().isEmpty();
  differences_only_->setVisible(comparing);
  hint_->setVisible(!comparing);
  if (model_->device_count() == 0) {
    empty_->set_text(tr("No device is selected"), tr("Select one in the table to see its properties."));
  } else if (searching) {
    empty_->set_text(tr("No property matches"), tr("Try fewer words, or a part of an OpenCL name."));
  } else {
    empty_->set_text(tr("No differences"), tr("These devices agree in every property."));
  }

  if (searching) {
    tree_->expandAll();
    return;
  }
  tree_->expandToDepth(0);
  for (int group = 0; group < model_->rowCount(); ++group) {
    const QModelIndex index = model_->index(group, 0);
    if (index.data().toString() == "Extensions") tree_->expand(model_->index(0, 0, index));
  }
}

void PropertyPanel::arrange_columns() {
  const int devices = model_->device_count();
  const int letter = fontMetrics().horizontalAdvance('n');
  const int label_width =
      std::clamp(widest_label(*tree_), 30 * letter, std::max(width() * 2 / 5, 30 * letter));
  const int room = width() - label_width - tree_->verticalScrollBar()->sizeHint().width() - 4;
  const int name_width = devices > 3 ? 0 : std::min(42 * letter, room / 3);
  const int value_width =
      devices > 1 ? std::max((room - name_width) / devices, 18 * letter) : room * 31 / 100;
  tree_->header()->setStretchLastSection(false);
  for (int column = 0; column < model_->columnCount(); ++column) {
    // The tooltips still hold the name and the meaning.
    tree_->setColumnHidden(column,
                           (column == devices + 1 && devices > 3) || (column == devices + 2 && devices > 1));
  }
  tree_->setColumnWidth(0, label_width);
  for (int column = 1; column <= devices; ++column) tree_->setColumnWidth(column, value_width);
  tree_->setColumnWidth(devices + 1, devices > 1 ? name_width : room * 29 / 100);
  tree_->header()->setStretchLastSection(true);
  int title_height = fontMetrics().height();
  for (int column = 1; column <= devices; ++column) {
    const QString title = model_->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
    title_height =
        std::max(title_height, wrapped_height(QFontMetrics(theme::heading_font()), title, value_width));
  }
  tree_->header()->setFixedHeight(title_height + 10);
}

void PropertyPanel::resizeEvent(QResizeEvent* event) {
  QWidget::resizeEvent(event);
  arrange_columns();
}

}  // namespace clscope
