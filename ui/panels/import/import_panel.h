// Shows how a file was read, with a preview and the warnings, and lets the user override any of it.
#pragma once

#include <QWidget>
#include <memory>

#include "engine/import/import.h"

namespace clscope {

class ImportPanel : public QWidget {
  Q_OBJECT

 public:
  explicit ImportPanel(QWidget* parent = nullptr);
  ~ImportPanel() override;

  // `options` are those that the import was given.
  void show_import(const ImportOptions& options, const ImportedTable& imported);
  void show_failure(const ImportOptions& options, const ImportError& error);
  void clear();

 Q_SIGNALS:
  // The user changed a setting or chose a fix: import the same files again with these.
  void options_changed(const clscope::ImportOptions& options);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace clscope
