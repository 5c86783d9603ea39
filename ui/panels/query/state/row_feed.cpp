#include "ui/panels/query/state/row_feed.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <algorithm>

#include "engine/export/row_export.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr auto kRowsTag = "query.rows";

template <class Cell>
std::vector<Cell> picked(std::span<const Cell> cells, const std::vector<std::size_t>& columns) {
  std::vector<Cell> chosen;
  chosen.reserve(columns.size());
  for (const std::size_t column : columns) chosen.push_back(cells[column]);
  return chosen;
}

// The grid shows the columns that have been read so far, but a file gets all.
Answer whole_matching_rows(QueryEngine& engine, const Query& query, const Progress& progress) {
  engine.outline("SELECT * FROM " + sql_name(engine.outline(query, progress).table), progress);
  return engine.matching_rows(query, progress);
}

}  // namespace

RowFeed::RowFeed(EngineLink& link, const Exploration& exploration, ResultModel& model, QObject* parent)
    : QObject(parent), link_(link), exploration_(exploration), model_(model) {
  connect(&exploration, &Exploration::asked, this, &RowFeed::stop_fetching);
  connect(&exploration, &Exploration::findings_changed, this, &RowFeed::refresh);
  connect(&model, &ResultModel::rows_wanted, this, &RowFeed::fetch);
}

void RowFeed::set_source(RowSource source) {
  if (std::exchange(source_, source) == source) return;
  stop_fetching();
  refresh();
}

void RowFeed::stop_fetching() {
  link_.discard(kRowsTag);
  fetching_ = false;
  shown_.reset();
  problem_.clear();
}

QString RowFeed::empty_text() const {
  if (!problem_.isEmpty()) return problem_;
  const Exploration::Stage stage = exploration_.stage();
  if (stage == Exploration::Stage::Failed || stage == Exploration::Stage::Idle)
    return tr("Run a query to see its rows.");
  if (!fetching_) return tr("The rows come with the exact answer.");
  if (source_ == RowSource::Matching && !exploration_.findings().estimate)
    return tr("Only a query with bounds has one table whose matching rows can be shown.");
  return source_ == RowSource::Result ? tr("The result has no rows.") : tr("No row passes the WHERE.");
}

void RowFeed::refresh() {
  const Findings& findings = exploration_.findings();
  const auto latest = findings.result ? std::shared_ptr<const void>(findings.result) : findings.estimate;
  if (latest && latest == shown_) return;
  shown_ = latest;
  fetching_ = findings.result != nullptr;
  if (findings.result && source_ == RowSource::Result) {
    model_.show_rows(findings.result->answer.columns, findings.result->answer.row_count,
                     findings.result->rows);
  } else if (findings.result && !findings.shape->table_columns.empty()) {
    model_.show_rows(findings.shape->table_columns, findings.result->answer.matching_rows);
  } else if (findings.estimate && source_ == RowSource::Result) {
    model_.show_bounds(*findings.estimate);
  } else if (model_.columnCount() > 0) {
    const auto columns = findings.shape ? findings.shape->table_columns : std::vector<ResultColumn>{};
    // Each step of a brush comes here, and a reset lays the grid out anew.
    const bool same =
        std::ranges::equal(columns, model_.columns(), {}, &ResultColumn::name, &ResultColumn::name);
    if (!same || model_.total_rows() > 0) model_.show_rows(columns, 0);
  }
  Q_EMIT changed();
}

void RowFeed::fetch(std::uint64_t first, std::uint64_t count) {
  if (!fetching_) return;
  link_.run(
      this, {kRowsTag, tr("Fetching rows")},
      [steps = exploration_.steps(), query = exploration_.findings().query, source = source_, first, count](
          Session& session, const Progress& progress) {
        QueryEngine& engine = session.queries(progress);
        return rows_to_show(engine, steps->rows(engine, query, source, progress), first, count, progress);
      },
      [this, first](std::vector<Row> rows) { model_.supply(first, std::move(rows)); },
      [this](const Failure& failure) {
        problem_ = failure.cancelled ? tr("Stopped. Run the query again to see the rows.") : failure.message;
        model_.clear();
        Q_EMIT changed();
      });
}

void RowFeed::copy(std::vector<std::pair<std::uint64_t, std::uint64_t>> runs,
                   std::vector<std::size_t> columns, bool raw) {
  if (!fetching_ || columns.empty()) return;
  const std::uint64_t most = std::max<std::uint64_t>(1, kMostCopiedCells / columns.size());
  std::uint64_t selected = 0;
  for (auto& run : runs) {
    const std::uint64_t room = most - std::min(most, selected);
    selected += std::exchange(run.second, std::min(run.second, room));
  }
  const QString note = selected <= most ? tr("Copied %1 with the header").arg(count_text(selected, "row"))
                                        : tr("Copied the first %1 of %2; export them to get all")
                                              .arg(count_text(most), count_text(selected, "row"));
  link_.run(
      this, {"query.copy", tr("Copying rows")},
      [steps = exploration_.steps(), query = exploration_.findings().query, source = source_,
       runs = std::move(runs), columns = std::move(columns),
       options = CsvOptions{raw, '\t', true}](Session& session, const Progress& progress) {
        QueryEngine& engine = session.queries(progress);
        const Answer& answer = steps->rows(engine, query, source, progress);
        std::string text = csv_header(picked(std::span(answer.columns), columns), options);
        const auto add_row = [&](std::span<const Value> row) {
          text += csv_line(picked(row, columns), options);
          if (text.size() > kMostCopiedBytes)
            throw Error("The selection has more than 64 MiB of text, too much to copy. Export it instead.");
        };
        for (const auto& [first, count] : runs) engine.for_each_row(answer, first, count, add_row, progress);
        return to_qt(text);
      },
      [this, note](const QString& text) {
        QGuiApplication::clipboard()->setText(text);
        Q_EMIT finished(note);
      },
      [this](const Failure& failure) { fail(failure); });
}

void RowFeed::export_rows(RowSource source, const std::filesystem::path& file,
                          std::vector<std::filesystem::path> inputs, bool raw) {
  const QString name = QFileInfo(file).fileName();
  ++exports_;
  link_.run(
      this, {{}, tr("Exporting %1").arg(name)},
      [steps = exploration_.steps(), query = exploration_.findings().query, source, file,
       inputs = std::move(inputs), raw](Session& session, const Progress& progress) {
        QueryEngine& engine = session.queries(progress);
        const Answer answer = source == RowSource::Result ? steps->rows(engine, query, source, progress)
                                                          : whole_matching_rows(engine, query, progress);
        clscope::export_rows(engine, answer, file, inputs, raw, progress);
        return answer.row_count;
      },
      [this, name](std::uint64_t rows) {
        --exports_;
        Q_EMIT finished(tr("Exported %1 to %2").arg(count_text(rows, "row"), name));
      },
      [this](const Failure& failure) {
        --exports_;
        fail(failure);
      });
}

void RowFeed::fail(const Failure& failure) {
  if (failure.cancelled) {
    Q_EMIT finished(tr("Cancelled; nothing was written"));
  } else {
    Q_EMIT failed(failure.message);
  }
}

}  // namespace clscope
