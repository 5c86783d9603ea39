// A step's source with the counts of each line, beside the code that the driver made of it.
#pragma once

#include <QDialog>

#include "engine/profile/profile.h"

class QTreeWidget;

namespace clscope {

// Choosing a line on either side marks what belongs to it on the other.
class CodeDialog : public QDialog {
 public:
  CodeDialog(const StepProfile& step, const ProgramCode& program, QWidget* parent);

 private:
  void add_source(const StepProfile& step, const ProgramCode& program);
  void add_code(const KernelResources& resources);
  void mark_code_of(int line, bool scroll);

  QTreeWidget* source_;
  QTreeWidget* code_;
  int source_lines_ = 0;
};

}  // namespace clscope
