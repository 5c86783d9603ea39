// The Cache page: every compiled program, live, with what it cost and what keeping it has saved.
#pragma once

#include <QElapsedTimer>
#include <optional>

#include "engine/cache/program_source.h"
#include "ui/panels/page.h"

class QAction;
class QLabel;
class QLineEdit;
class QSplitter;

namespace clscope {

class EmptyState;
class EngineLink;
class EntryDetails;
class MessageBar;
class ProgramCache;
class ProgramTable;
struct CacheListing;
struct Failure;

class CachePage : public Page {
  Q_OBJECT

 public:
  explicit CachePage(EngineLink& link, QWidget* parent = nullptr);

  bool is_busy() const override;
  void save_state(QSettings& settings) const override;
  void restore_state(QSettings& settings) override;
  QList<QAction*> page_actions() const override;

  // Selects the entry of that routine that was used last.
  void show_routine(const QString& routine);

  // Writes the selected entry's binary.
  void save_binary(const QString& path);

 Q_SIGNALS:
  void open_in_kernel_page(const clscope::ProgramSource& source);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void make_actions();
  QLayout* make_controls();
  void connect_table();

  bool is_stale() const;
  void refresh();
  void show_listing(const CacheListing& listing);
  void select_wanted_routine(const CacheListing& listing);
  void follow_selection();
  void update_controls();

  void warm();
  void evict();
  void clear();
  void ask_where_to_save();
  void report(const Failure& failure);

  EngineLink& link_;
  ProgramCache& cache_;
  ProgramTable* table_;
  EntryDetails* details_;
  QSplitter* splitter_;
  MessageBar* messages_;
  QLabel* summary_;
  QLineEdit* filter_;
  EmptyState* empty_ = nullptr;
  QWidget* empty_warm_ = nullptr;
  QAction* warm_ = nullptr;
  QAction* open_ = nullptr;
  QAction* save_ = nullptr;
  QAction* evict_ = nullptr;
  QAction* clear_ = nullptr;
  QAction* verbose_ = nullptr;
  QAction* find_ = nullptr;

  std::optional<std::uint64_t> listed_revision_;
  QElapsedTimer since_listing_;
  std::string disk_problem_;
  std::string wanted_routine_;                       // to select once it is listed
  std::pair<std::string, std::uint64_t> inspected_;  // the key, and the size that its binary had
};

}  // namespace clscope
