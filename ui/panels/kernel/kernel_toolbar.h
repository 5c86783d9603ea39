// The Kernel page's actions, and the row that has the usual ones as buttons around the title.
#pragma once

#include <QWidget>

class QLabel;

namespace clscope {

struct Launch;
enum class KernelWork : std::uint8_t;

class KernelToolbar : public QWidget {
  Q_OBJECT

 public:
  KernelToolbar();

  QList<QAction*> file_actions() const { return {save, save_as, save_launch, new_kernel}; }
  QList<QAction*> page_actions() const;
  // `cut` says where a title that is too long loses its letters.
  void show_title(const QString& title, Qt::TextElideMode cut);

  QAction* const save;
  QAction* const save_as;
  QAction* const save_launch;
  QAction* const new_kernel;
  QAction* const stop;
  QAction* const use_in_program;
  QAction* const fit;
  QAction* const show_build;
  QAction* const find;
  QAction* const comment;
  QAction* const next_problem;
  QAction* const clears_console;

 Q_SIGNALS:
  void work_wanted(clscope::KernelWork work);
  void sample_chosen(const clscope::Launch& launch);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QAction* work_action(KernelWork work, const QString& text, const QKeySequence& keys, const QString& tip);
  void make_row();

  QList<QAction*> run_actions_;
  QAction* build_;
  QLabel* title_;
  QString whole_title_;
  Qt::TextElideMode cut_ = Qt::ElideRight;
};

}  // namespace clscope
