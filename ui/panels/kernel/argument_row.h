// One argument or named buffer in the form: its name and type, its text, and what can be picked for it.
#pragma once

#include <QLineEdit>
#include <functional>

#include "engine/launch/program_outline.h"

class QMenu;

namespace clscope {

// In an empty field, Right or End turns the grey default into text to edit.
class DefaultedField : public QLineEdit {
 public:
  DefaultedField(const QString& name, const QString& tip);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
};

// "global real* (float)"
QString type_text(const Parameter& parameter);

class ArgumentRow : public QWidget {
  Q_OBJECT

 public:
  // `role` starts the field's accessible name: "Argument" or "Named buffer".
  ArgumentRow(const Parameter& parameter, const QString& role, const QString& text);

  QLineEdit& field() const { return *field_; }
  // Adds to the menu of fills an entry that sets the field.
  void offer(QMenu& menu, const QString& title, const QString& text);
  // The "64x48:" that an image's fill without a shape needs.
  QString shape_prefix() const;

  std::function<void(QMenu&)> extend_menu;  // of a buffer or an image, as it opens
  std::function<QString()> data_folder;

 Q_SIGNALS:
  void submitted();

 private:
  QLayout* make_struct_fields();
  void show_struct_fields();
  void fill_menu(QMenu& menu);
  void choose_file();

  Parameter parameter_;
  QLineEdit* field_;
  std::vector<QLineEdit*> struct_fields_;
};

}  // namespace clscope
