// One cache entry in full: its source, kernels, build and binary.
#pragma once

#include <QStackedWidget>
#include <memory>

class QLabel;
class QPlainTextEdit;
class QPushButton;
class QTreeWidget;

namespace clscope {

class CodeEditor;
struct CacheRecord;

class EntryDetails : public QStackedWidget {
  Q_OBJECT

 public:
  explicit EntryDetails(QWidget* parent = nullptr);

  // Null shows what the pane is for.
  void show_record(std::shared_ptr<const CacheRecord> record);
  const std::shared_ptr<const CacheRecord>& record() const { return record_; }

 Q_SIGNALS:
  void save_requested();

 private:
  QWidget* make_binary_tab();
  void show_kernels();
  void show_binary();

  std::shared_ptr<const CacheRecord> record_;
  QLabel* title_;
  QLabel* reason_;
  CodeEditor* source_;
  QTreeWidget* kernels_;
  QPlainTextEdit* build_;
  QPlainTextEdit* binary_;
  QLabel* binary_note_;
  QPushButton* save_;
};

}  // namespace clscope
