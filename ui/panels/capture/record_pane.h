// The page's first screen: which program to record, and how.
#pragma once

#include <QWidget>

#include "ui/panels/capture/record_request.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;
class QPushButton;

namespace clscope {

class RecordPane : public QWidget {
  Q_OBJECT

 public:
  RecordPane();

  RecordRequest request() const;
  void set_request(const RecordRequest& request);
  void offer_going_back(bool offered);

 Q_SIGNALS:
  void record_wanted();
  void sample_wanted();
  void open_wanted();
  void back_wanted();

 private:
  QFormLayout* make_form();
  QLayout* make_buttons();

  QLineEdit* program_;
  QLineEdit* arguments_;
  QLineEdit* folder_;
  QLineEdit* output_;
  QLineEdit* replacement_;
  QComboBox* snapshots_;
  QCheckBox* device_times_;
  QCheckBox* cache_;
  QPushButton* record_;
  QPushButton* back_;
};

}  // namespace clscope
