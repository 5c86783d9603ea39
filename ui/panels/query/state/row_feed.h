// Fills a grid's model from the worker with the rows of the current query, and copies or exports them.
#pragma once

#include <QObject>
#include <filesystem>

#include "ui/models/result_model.h"
#include "ui/panels/query/state/exploration.h"
#include "ui/panels/query/state/query_steps.h"

namespace clscope {

class RowFeed : public QObject {
  Q_OBJECT

 public:
  static constexpr std::uint64_t kMostCopiedCells = 500'000;
  static constexpr std::size_t kMostCopiedBytes = 64 << 20;

  RowFeed(EngineLink& link, const Exploration& exploration, ResultModel& model, QObject* parent = nullptr);

  RowSource source() const { return source_; }
  void set_source(RowSource source);
  bool has_exact_rows() const { return fetching_; }
  bool is_exporting() const { return exports_ > 0; }
  // Why the model has no rows.
  QString empty_text() const;

  // `raw` leaves text that a spreadsheet would run as a formula as it is.
  void copy(std::vector<std::pair<std::uint64_t, std::uint64_t>> runs, std::vector<std::size_t> columns,
            bool raw);
  void export_rows(RowSource source, const std::filesystem::path& file,
                   std::vector<std::filesystem::path> inputs, bool raw);

 Q_SIGNALS:
  void changed();
  void finished(const QString& note);
  void failed(const QString& message);

 private:
  void refresh();
  void stop_fetching();
  void fetch(std::uint64_t first, std::uint64_t count);
  void fail(const Failure& failure);

  EngineLink& link_;
  const Exploration& exploration_;
  ResultModel& model_;
  RowSource source_ = RowSource::Matching;
  std::shared_ptr<const void> shown_;  // the findings that the model holds
  bool fetching_ = false;
  int exports_ = 0;
  QString problem_;
};

}  // namespace clscope
