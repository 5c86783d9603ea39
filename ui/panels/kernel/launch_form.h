// The steps of a launch, their sizes and arguments, and its named buffers, as a form made from the kernels.
#pragma once

#include <QScrollArea>
#include <functional>
#include <map>
#include <optional>

#include "engine/launch/launch.h"

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;
class QMenu;
class QToolButton;
class QVBoxLayout;

namespace clscope {

class ArgumentRow;

// An empty field stands for its default, which is shown in grey and follows the sizes.
class LaunchForm : public QScrollArea {
  Q_OBJECT

 public:
  explicit LaunchForm(QWidget* parent = nullptr);

  // Starts afresh from this launch; its arguments appear with the next outlines.
  void set_launch(const Launch& launch);
  // What was typed for an argument stays for as long as its name does.
  void set_outlines(const std::vector<ProgramOutline>& outlines, const std::vector<ProgramCode>& programs);
  const std::vector<ProgramOutline>& outlines() const { return outlines_; }

  // What the form holds; the programs are those last built.
  Launch launch() const;
  std::size_t current_step() const { return step_; }
  QStringList outputs() const;
  void set_local_size(std::size_t step, const QString& size);
  void set_expected(const QString& buffer, const QString& text);
  void set_tolerance(std::optional<double> tolerance);
  void set_loaded_columns(const QStringList& names);

 Q_SIGNALS:
  void submitted();
  void kernel_changed();
  void kernel_chosen(std::size_t program, const QString& name);  // by the user
  // A menu of fills is opening; answer with set_loaded_columns().
  void columns_wanted();

 private:
  QLayout* make_step_row();
  QLineEdit* make_size_field(const QString& name, const QString& tip, std::string LaunchStep::*size);
  const KernelOutline* kernel_of(const LaunchStep& step) const;
  void choose_step(std::size_t step);
  void show_step();
  void make_rows();
  std::vector<Parameter> named_buffers() const;
  ArgumentRow* make_row(const Parameter& parameter, bool is_buffer);
  void extend_menu(QMenu& menu, ArgumentRow& row, const std::string& argument);
  void show_defaults();

  Launch typed_;
  std::vector<ProgramOutline> outlines_;  // none until the programs have been built
  std::size_t step_ = 0;
  QComboBox* steps_;
  QToolButton* remove_step_;
  QComboBox* kernels_;
  QLineEdit* global_;
  QLineEdit* local_;
  QLineEdit* offset_;
  QDoubleSpinBox* time_limit_;
  QVBoxLayout* rows_;
  QLabel* note_;
  QString shown_signature_;
  std::map<std::string, QLineEdit*> fields_;              // of the step's arguments
  std::function<void(const QStringList&)> list_columns_;  // into the menu that is open
};

}  // namespace clscope
