// The view of an ImportPreviewModel, with a list of types to choose from over each column.
#pragma once

#include <QTableView>

namespace clscope {

class ImportPreviewModel;

class PreviewTable : public QTableView {
 public:
  explicit PreviewTable(ImportPreviewModel* model, QWidget* parent = nullptr);

 private:
  void lay_out_columns();
};

}  // namespace clscope
