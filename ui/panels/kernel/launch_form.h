// The kernel, its sizes and its arguments, as a form made from the kernel's signature.
#pragma once

#include <QScrollArea>
#include <functional>
#include <map>
#include <optional>

#include "engine/launch/launch.h"
#include "engine/launch/program_outline.h"

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;
class QMenu;
class QVBoxLayout;

namespace clscope {

// An empty field stands for its default, which is shown in grey and follows the sizes.
class LaunchForm : public QScrollArea {
  Q_OBJECT

 public:
  explicit LaunchForm(QWidget* parent = nullptr);

  // Starts afresh from this launch; its arguments appear with the next outline.
  void set_launch(const Launch& launch);
  // What was typed for an argument stays for as long as its name does.
  void set_outline(const ProgramOutline& outline, const ProgramSource& program);
  const std::optional<ProgramOutline>& outline() const { return outline_; }

  // What the form holds; the program is the one last built.
  Launch launch() const;
  QStringList outputs() const;
  void set_local_size(const QString& size);
  void set_loaded_columns(const QStringList& names);

 Q_SIGNALS:
  void submitted();
  void kernel_changed();
  // A menu of fills is opening; answer with set_loaded_columns().
  void columns_wanted();

 private:
  const KernelOutline* kernel() const;
  QLineEdit* make_field(const QString& name, const QString& tip);
  void make_argument_rows();
  QWidget* make_argument_row(const Parameter& parameter);
  void fill_menu(QMenu& menu, const Parameter& parameter, QLineEdit* field);
  void choose_file(const QString& prefix, QLineEdit* field);
  void show_defaults();

  Launch typed_;  // the arguments, and whatever has no field
  std::optional<ProgramOutline> outline_;
  QComboBox* kernels_;
  QLineEdit* global_;
  QLineEdit* local_;
  QLineEdit* offset_;
  QDoubleSpinBox* time_limit_;
  QVBoxLayout* rows_;
  QLabel* note_;
  QString shown_signature_;
  std::map<std::string, QLineEdit*> fields_;
  std::function<void(const QStringList&)> list_columns_;  // into the menu that is open
};

}  // namespace clscope
