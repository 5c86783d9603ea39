#include "ui/panels/query/state/exploration.h"

#include <algorithm>

#include "ui/panels/query/state/query_steps.h"

namespace clscope {
namespace {

constexpr int kBrushRestMilliseconds = 200;
constexpr int kSliderRestMilliseconds = 700;  // long enough to see the band between two key presses
constexpr int kBlankMilliseconds = 80;  // a quicker query replaces the last one's findings without a flicker
constexpr double kSlowMilliseconds = 100;
constexpr auto kQueryTag = "query";

}  // namespace

Exploration::Exploration(EngineLink& link, QObject* parent)
    : QObject(parent), link_(link), steps_(std::make_shared<QuerySteps>()) {
  connect(&link, &EngineLink::cancelling_all, this, &Exploration::stop);
  rest_.setSingleShot(true);
  connect(&rest_, &QTimer::timeout, this, &Exploration::settle);
  blank_.setSingleShot(true);
  blank_.setInterval(kBlankMilliseconds);
  connect(&blank_, &QTimer::timeout, this, &Exploration::findings_changed);
}

bool Exploration::is_busy() const { return rest_.isActive() || link_.is_running(kQueryTag); }

void Exploration::ask(const Query& query, const std::optional<ChartChoice>& chart) {
  if (chart || !query.differs_only_in_rows(question_.query)) question_.chart = chart.value_or(ChartChoice{});
  if (std::exchange(question_.query, query) != query) {
    question_.density_zoom.reset();
    std::erase_if(question_.bins,
                  [](const auto& bins) { return bins.first.first.empty(); });  // a result's own
  }
  run();
}

void Exploration::rewrite(const Query& query) {
  if (query == question_.query) return;
  Q_EMIT sql_rewritten(QString::fromStdString(query.sql()));
  ask(query);
}

void Exploration::ask_again() {
  if (question_.query.empty()) return;
  if (last_change_ == Change::Brush) Q_EMIT sql_rewritten(QString::fromStdString(question_.query.sql()));
  run();
}

void Exploration::restore(const Question& question) {
  clear();
  question_ = question;
  question_.query = {};
}

void Exploration::stop() {
  if (!is_busy()) return;
  link_.discard(kQueryTag);
  fail({.cancelled = true});
}

void Exploration::clear() {
  question_.query = {};
  table_.clear();
  run();
}

void Exploration::brush(const std::string& column, const std::optional<ColumnRange>& range, bool moving) {
  // The chart under the pointer must not give way to another column's.
  if (question_.view == QueryView::Chart) question_.chart = {ChartKind::Histogram, column};
  const Query query = question_.query.with_range(column, range);
  const bool changed = std::exchange(question_.query, query) != query;
  last_change_ = Change::Brush;
  if (changed) {
    rest_.start(kBrushRestMilliseconds);
    follow_drag();
  }
  if (!moving && rest_.isActive()) settle();
}

void Exploration::set_bits(int bits, bool held) {
  const bool changed = std::exchange(question_.bits, bits) != bits;
  if (question_.query.empty() || !findings_.why_no_bounds.empty()) return;
  last_change_ = Change::Bits;
  if (held) {
    rest_.stop();
  } else {
    rest_.start(changed ? kSliderRestMilliseconds : 0);
  }
  if (changed) follow_drag();
}

void Exploration::set_exact(bool exact) {
  if (std::exchange(question_.exact, exact) == exact) return;
  if (exact && stage_ == Stage::Bounds) return settle();
  ask_again();
}

void Exploration::set_trace(bool trace) {
  if (std::exchange(question_.trace, trace) != trace && trace) ask_again();
}

void Exploration::set_view(QueryView view) {
  if (std::exchange(question_.view, view) == view) return;
  if (view == QueryView::Chart || view == QueryView::Linked) refresh_pictures();
  Q_EMIT findings_changed();
}

void Exploration::set_chart(const ChartChoice& chart) {
  if (std::exchange(question_.chart, chart) != chart) set_density_zoom(std::nullopt);
}

BinChoice Exploration::bins(const std::string& column) const {
  const auto chosen = question_.bins.find({table_, column});
  return chosen == question_.bins.end() ? BinChoice{} : chosen->second;
}

void Exploration::set_bins(const std::string& column, const BinChoice& bins) {
  question_.bins[{table_, column}] = bins;
  refresh_pictures();
}

void Exploration::set_density_zoom(const std::optional<DensityZoom>& zoom) {
  question_.density_zoom = zoom;
  refresh_pictures();
}

void Exploration::set_linked(const std::string& table, std::vector<std::string> columns) {
  question_.linked[table] = std::move(columns);
  if (question_.view == QueryView::Linked && table == table_) refresh_pictures();
}

void Exploration::keep_linked(const std::string& name, const Table& table, std::size_t count) {
  question_.density_zoom.reset();
  for (auto& [key, bins] : question_.bins) {
    if (key.first == name) bins = {.width = bins.width};
  }
  const auto [entry, is_new] = question_.linked.try_emplace(name);
  const std::size_t lost = std::erase_if(entry->second, [&](const std::string& column) {
    return std::ranges::count(table.columns, column, &Column::name) == 0;
  });
  if (is_new || (lost > 0 && entry->second.empty())) entry->second = telling_columns(table, count);
}

void Exploration::forget() {
  link_.run(
      this, {}, [steps = steps_](Session&, const Progress&) { steps->forget(); }, [] {});
}

void Exploration::run() {
  rest_.stop();
  estimating_ = NotEstimating{};
  last_change_ = Change::Query;
  findings_ = {question_.query};
  Q_EMIT asked();
  if (question_.query.empty()) {
    link_.discard(kQueryTag);
    enter(Stage::Idle);
    return;
  }
  stage_ = Stage::Working;
  blank_.start();
  estimate(BeforeAnswer{});
}

// Cancelling at every mouse move would show nothing on a table that takes longer than a move. So a step
// is left to finish, and its SQL reaches the editor together with its bounds.
void Exploration::follow_drag() {
  if (auto* step = std::get_if<DuringDrag>(&estimating_)) {
    step->is_outdated = true;
  } else {
    estimate(DuringDrag{}, true);
  }
}

void Exploration::settle() {
  rest_.stop();
  if (const auto* step = std::get_if<DuringDrag>(&estimating_)) {
    if (step->is_outdated) return estimate(BeforeAnswer{}, true);
    estimating_ = BeforeAnswer{};
  } else if (std::holds_alternative<NotEstimating>(estimating_) && stage_ == Stage::Bounds) {
    enter(go_on());
  }
}

// From bounds that are up to date, to whatever is still missing.
Exploration::Stage Exploration::go_on() {
  if (findings_.only_counted) {
    estimate(BeforeAnswer{});
  } else if (question_.exact) {
    finish();
  } else {
    return Stage::Bounds;
  }
  return Stage::Working;
}

void Exploration::estimate(Estimating purpose, bool may_only_count) {
  estimating_ = purpose;
  const bool brushing = last_change_ == Change::Brush;
  const bool only_counts = may_only_count && brushing && bounds_milliseconds_ > kSlowMilliseconds;
  link_.run(
      this, {kQueryTag, tr("Running the query")},
      [steps = steps_, question = question_, brushing, shape = only_counts ? findings_.shape : nullptr](
          Session& session, const Progress& progress) {
        QueryEngine& engine = session.queries(progress);
        return shape ? steps->estimate_count(engine, question, shape, progress)
                     : steps->estimate(engine, question, brushing, progress);
      },
      [this](Findings findings) { take_estimate(std::move(findings)); },
      [this](const Failure& failure) { fail(failure); });
}

void Exploration::take_estimate(Findings findings) {
  const Estimating purpose = std::exchange(estimating_, NotEstimating{});
  findings_ = std::move(findings);
  if (findings_.estimate && !findings_.only_counted) bounds_milliseconds_ = findings_.estimate->milliseconds;
  table_ = findings_.shape->outline.table;
  if (last_change_ == Change::Brush) Q_EMIT sql_rewritten(QString::fromStdString(findings_.query.sql()));
  Q_EMIT asked();
  if (!findings_.estimate) return enter(Stage::Exact);
  const auto* step = std::get_if<DuringDrag>(&purpose);
  if (step != nullptr && step->is_outdated) follow_drag();
  enter(step != nullptr ? Stage::Bounds : go_on());
}

void Exploration::finish() {
  link_.run(
      this, {kQueryTag, tr("Running the query")},
      [this, &link = link_, steps = steps_, question = question_, first = findings_.estimate](
          Session& session, const Progress& progress) {
        const auto show_step = [&](const Bounds& step) {
          link.post(progress, [this, step = std::make_shared<Bounds>(step)] {
            findings_.estimate = step;
            Q_EMIT findings_changed();
          });
        };
        return steps->finish(session.queries(progress), question, *first, show_step, progress);
      },
      [this, first = findings_.estimate](Excerpt result) {
        findings_.estimate = first;  // the bounds that stay on show are those of the slider
        auto shape = std::make_shared<ResultShape>(*findings_.shape);
        shape->rows = result.answer.row_count;
        findings_.shape = std::move(shape);
        findings_.result = std::make_shared<Excerpt>(std::move(result));
        stage_ = Stage::Exact;
        refresh_pictures();
        enter(Stage::Exact);
      },
      [this](const Failure& failure) { fail(failure); });
}

void Exploration::refresh_pictures() {
  // A query that is still at work draws its pictures when it ends, from the question as it is then.
  if (!std::holds_alternative<NotEstimating>(estimating_)) return estimate(estimating_);
  if (stage_ == Stage::Working || !findings_.shape) return;
  const std::optional<int> bits = findings_.result ? std::nullopt : std::optional(findings_.estimate->bits);
  link_.run(
      this, {kQueryTag, tr("Drawing the chart")},
      [steps = steps_, question = question_, shape = findings_.shape, bits](Session& session,
                                                                            const Progress& progress) {
        return steps->pictures(session.queries(progress), question, *shape, bits, false, progress);
      },
      [this](Pictures pictures) {
        findings_.pictures = std::make_shared<Pictures>(std::move(pictures));
        Q_EMIT findings_changed();
      },
      [this](const Failure& failure) { fail(failure); });
}

void Exploration::fail(const Failure& failure) {
  rest_.stop();
  estimating_ = NotEstimating{};
  if (failure.cancelled) {
    question_.query = findings_.query;  // a brush that got no further is taken back
    return enter(findings_.result ? Stage::Exact : Stage::Stopped);
  }
  findings_ = {question_.query};
  if (last_change_ == Change::Brush) Q_EMIT sql_rewritten(QString::fromStdString(question_.query.sql()));
  Q_EMIT asked();
  enter(Stage::Failed);
  Q_EMIT failed(failure);
}

void Exploration::enter(Stage stage) {
  stage_ = stage;
  blank_.stop();
  Q_EMIT findings_changed();
}

}  // namespace clscope
