// The answer at a glance: its values, their bounds, the share of rows refined and the times.
#pragma once

#include <QWidget>
#include <array>

class QLabel;

namespace clscope {

class Exploration;
struct Findings;

class AnswerCard : public QWidget {
  Q_OBJECT

 public:
  static constexpr std::size_t kMostValues = 4;

  explicit AnswerCard(const Exploration& exploration, QWidget* parent = nullptr);

 private:
  struct Line {
    QLabel* name = nullptr;
    QLabel* value = nullptr;
    QLabel* note = nullptr;
    void show(const QString& name_text, const QString& value_text, const QString& note_text = {}) const;
  };

  void refresh();
  QString heading() const;
  void show_values(const Findings& findings);
  void show_facts(const Findings& findings);

  const Exploration& exploration_;
  QLabel* heading_;
  QLabel* bounds_heading_;
  QLabel* reason_;
  std::array<Line, kMostValues> values_;
  Line matching_;
  Line refined_;
  Line time_;
  bool wide_values_ = false;
};

}  // namespace clscope
