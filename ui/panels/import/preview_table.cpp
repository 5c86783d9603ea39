#include "ui/panels/import/preview_table.h"

#include <QHeaderView>
#include <QStyledItemDelegate>

#include "ui/models/import_preview_model.h"
#include "ui/panels/import/choice_list.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

class TypeDelegate : public QStyledItemDelegate {
 public:
  explicit TypeDelegate(QAbstractItemModel* model, QObject* parent)
      : QStyledItemDelegate(parent), model_(model) {}

  QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                        const QModelIndex& index) const override {
    auto* types = new ChoiceList(parent);
    for (int type = 0; type <= static_cast<int>(Type::Text); ++type)
      types->addItem(to_qt(type_name(static_cast<Type>(type))));
    types->addItem(tr("automatic"));

    types->setAccessibleName(
        tr("Type of %1").arg(model_->headerData(index.column(), Qt::Horizontal).toString()));
    types->setToolTip(tr("Read the file again with another type for this column"));
    connect(types, &QComboBox::activated, this, [this, types, column = index.column()](int chosen) {
      model_->setData(model_->index(ImportPreviewModel::kTypeRow, column),
                      chosen == types->count() - 1 ? "auto" : types->currentText());
    });
    return types;
  }

  // Only a choice from the list counts, not a change of focus.
  void setModelData(QWidget* /*editor*/, QAbstractItemModel* /*model*/,
                    const QModelIndex& /*index*/) const override {}

 private:
  QAbstractItemModel* model_;
};

}  // namespace

PreviewTable::PreviewTable(ImportPreviewModel* model, QWidget* parent) : QTableView(parent) {
  setModel(model);
  setAccessibleName(tr("The first rows, as they were read"));
  setItemDelegateForRow(ImportPreviewModel::kTypeRow, new TypeDelegate(model, this));
  setEditTriggers(AllEditTriggers);
  setTabKeyNavigation(false);
  setWordWrap(false);
  setHorizontalScrollMode(ScrollPerPixel);
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
  connect(model, &QAbstractItemModel::modelReset, this, &PreviewTable::lay_out_columns);
}

void PreviewTable::lay_out_columns() {
  // Further columns get their list when they are clicked.
  constexpr int kMostLists = 100;
  const int widest = 30 * fontMetrics().averageCharWidth();
  for (int column = 0; column < std::min(model()->columnCount(), kMostLists); ++column) {
    openPersistentEditor(model()->index(ImportPreviewModel::kTypeRow, column));
    resizeColumnToContents(column);
    setColumnWidth(column, std::min(columnWidth(column), widest));
  }
  resizeRowToContents(ImportPreviewModel::kTypeRow);
}

}  // namespace clscope
