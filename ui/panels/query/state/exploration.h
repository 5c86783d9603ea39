// The Query page's current question and what is known of its answer, kept in step through the worker.
#pragma once

#include <QObject>
#include <QTimer>
#include <variant>

#include "ui/engine_link.h"
#include "ui/panels/query/state/findings.h"

namespace clscope {

class QuerySteps;

// Findings never outlive their question: asking clears them, and a superseded job reports nothing.
class Exploration : public QObject {
  Q_OBJECT

 public:
  enum class Stage : std::uint8_t { Idle, Working, Bounds, Stopped, Exact, Failed };

  explicit Exploration(EngineLink& link, QObject* parent = nullptr);

  const Question& question() const { return question_; }
  const Findings& findings() const { return findings_; }
  Stage stage() const { return stage_; }
  bool is_busy() const;
  const std::string& table() const { return table_; }  // of the last query that the engine accepted
  const std::shared_ptr<QuerySteps>& steps() const { return steps_; }

  // A query of another shape than the last gets its own chart, unless `chart` is given.
  void ask(const Query& query, const std::optional<ChartChoice>& chart = {});
  void ask_again();
  // Asks a query that a click made from the current one.
  void rewrite(const Query& query);
  void restore(const Question& question);  // without asking
  void stop();
  void clear();

  // Replaces a column's range. While the pointer is `moving`, bounds follow it as fast as the device gives
  // them; the answer comes when it rests.
  void brush(const std::string& column, const std::optional<ColumnRange>& range, bool moving);
  // Bounds alone while the slider is `held`.
  void set_bits(int bits, bool held);
  void set_exact(bool exact);
  void set_trace(bool trace);
  void set_view(QueryView view);
  void set_chart(const ChartChoice& chart);
  // Of a column of the current table.
  BinChoice bins(const std::string& column) const;
  void set_bins(const std::string& column, const BinChoice& bins);
  void set_density_zoom(const std::optional<DensityZoom>& zoom);
  void set_linked(const std::string& table, std::vector<std::string> columns);
  // Unlinks the columns that a newly loaded table lacks; a table seen for the first time gets `count`.
  void keep_linked(const std::string& name, const Table& table, std::size_t count);

  // Drops what was kept from other tables or devices.
  void forget();

 Q_SIGNALS:
  void asked();  // the findings so far are void
  void findings_changed();
  void sql_rewritten(const QString& sql);  // by a brush or a click
  void failed(const clscope::Failure& failure);

 private:
  // What a job for bounds is under way for, if one is.
  struct NotEstimating {};
  struct BeforeAnswer {};
  struct DuringDrag {
    bool is_outdated = false;  // the brush or the slider has moved since it began
  };
  using Estimating = std::variant<NotEstimating, BeforeAnswer, DuringDrag>;
  enum class Change : std::uint8_t { Query, Brush, Bits };

  void run();
  void follow_drag();
  void settle();
  Stage go_on();
  void estimate(Estimating purpose, bool may_only_count = false);
  void take_estimate(Findings findings);
  void finish();
  void refresh_pictures();
  void fail(const Failure& failure);
  void enter(Stage stage);

  EngineLink& link_;
  std::shared_ptr<QuerySteps> steps_;
  Question question_;
  Findings findings_;
  std::string table_;
  Stage stage_ = Stage::Idle;
  QTimer rest_;
  QTimer blank_;
  Estimating estimating_;
  Change last_change_ = Change::Query;
  double bounds_milliseconds_ = 0;  // that the whole query's bounds last took
};

}  // namespace clscope
