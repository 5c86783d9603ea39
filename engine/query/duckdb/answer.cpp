#include "engine/query/duckdb/answer.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/job/stopwatch.h"
#include "engine/query/bind/names.h"
#include "engine/query/duckdb/faults.h"
#include "engine/query/duckdb/parquet_file.h"
#include "engine/query/duckdb/result.h"
#include "engine/query/parse/clauses.h"
#include "engine/text/utf8.h"

namespace clscope::query::duckdb {
namespace {

constexpr std::size_t kMostSqlBytes = 4'000'000;
// In front of the statement, so that a place within it differs from one in the text around it.
constexpr std::size_t kMargin = 100;

std::optional<syntax::Tokens> tokens_of(const std::string& sql) {
  try {
    return syntax::Tokens(sql, syntax::Dialect::Duckdb);
  } catch (const SqlError&) {
    return std::nullopt;
  }
}

bool is_parsed(const Query& query) {
  try {
    query.select();
    return true;
  } catch (const SqlError&) {
    return false;
  }
}

bool is_overflow(const Refusal& refusal) {
  const std::string_view text = refusal.what();
  return refusal.type == "out of range" ||
         (refusal.type == "conversion" && text.find("DECIMAL") != text.npos);
}

class Run {
 public:
  Run(const std::string& sql, const Obstacle& obstacle, const Lender& lender, Process& process,
      const Progress& progress)
      : sql_(sql), obstacle_(obstacle), lender_(lender), process_(process), progress_(progress) {}

  Answer answer() {
    read();
    declare_tables();
    std::vector<SharedColumn> columns;
    std::vector<std::string> shown_names;
    for (const Handover& table : tables_) std::ranges::copy(table.columns(), std::back_inserter(columns));
    for (const Reference& reference : statement_.references) shown_names.push_back(reference.shown_name());
    const Translation translation(sql_, tokens(), columns, shown_names);
    try {
      if (translation.sql() != sql_) process_.run(std::string(kMacros));
      Answer found = run(translation.sql());
      restore_names(found, columns);
      return found;
    } catch (const Refusal& refusal) {
      const std::size_t place = refusal.position.value_or(0);
      const std::size_t offset =
          place < kMargin ? guessed_offset(refusal, tokens()) : translation.original_offset(place - kMargin);
      refuse_meaning(obstacle_, tokens(), refusal, offset, tables_);
    }
  }

 private:
  const syntax::Tokens* tokens() const { return tokens_ ? &*tokens_ : nullptr; }

  void read() {
    try {
      std::optional<Statement> statement = read_statement(process_, sql_);
      if (!statement) refuse_statement(obstacle_, tokens());
      statement_ = std::move(*statement);
    } catch (const Refusal& refusal) {
      refuse_syntax(obstacle_, tokens(), refusal);
    }
  }

  void declare_tables() {
    std::vector<std::filesystem::path> files;
    for (const Reference& reference : statement_.references) {
      if (reference.may_be_a_with && find_table(lender_.tables, reference.name) == nullptr) continue;
      const NamedTable& named = table_named(lender_.tables, reference.name, reference.offset);
      auto table = std::ranges::find(tables_, &named, [](const Handover& known) { return &known.named(); });
      if (table == tables_.end()) {
        table = tables_.emplace(table, named, tables_.size());
        table->parquet_file = parquet_file_of(named);
        if (table->parquet_file) files.push_back(*table->parquet_file);
      }
      table->references.push_back(reference);
    }
    process_.lock(files);
    for (const NamedTable& table : statement_.shows_tables ? lender_.tables : lender_.tables.first(0))
      process_.run(view_statement(table.name, "range(0)"));
    for (Handover& table : tables_) {
      table.declare(process_, statement_.names, lender_);
      table.make_views(process_, false);
    }
  }

  // A mistake shows here, before any row is handed over.
  void describe(const std::string& sql) {
    names_.clear();
    types_.clear();
    for (const auto& row :
         process_.rows("FROM " + table_of(fmt::format("{:{}}{}", "DESCRIBE", kMargin, sql)))) {
      names_.push_back(row.at(0));
      types_.push_back(row.at(1));
    }
  }

  std::filesystem::path write_result(const std::string& sql) {
    return process_.write_rows("FROM " + table_of(std::string(kMargin, ' ') + sql));
  }

  // Numbers of 64 bits are much faster, but a product may need the 38 digits that the device would give it.
  std::filesystem::path write_result_widening(const std::string& sql) {
    try {
      return write_result(sql);
    } catch (const Refusal& narrow) {
      if (!is_overflow(narrow)) throw;
      try {
        for (const Handover& table : tables_) table.make_views(process_, true);
        describe(sql);
      } catch (const Refusal&) {
        throw Refusal(narrow);
      }
    }
    return write_result(sql);
  }

  Answer run(const std::string& sql) {
    describe(sql);
    std::vector<OperatorProfile> operators;
    std::uint64_t handed = 0;
    for (const Handover& table : tables_)
      handed += operators.emplace_back(table.fill(process_, tokens(), lender_, progress_)).sure_rows;
    const Stopwatch stopwatch;
    const std::filesystem::path file = write_result_widening(sql);
    Answer found = read_result(file, names_, types_, progress_);
    operators.push_back({.name = "duckdb",
                         .detail = "the whole query",
                         .rows_in = handed,
                         .sure_rows = found.row_count,
                         .milliseconds = stopwatch.milliseconds()});
    found.operators = std::move(operators);
    return found;
  }

  // As on the device, an output without a name is called as it was written.
  void restore_names(Answer& found, const std::vector<SharedColumn>& columns) const {
    const std::vector<std::string> written = tokens_ ? outputs_of(*tokens_) : std::vector<std::string>{};
    const bool all_written =
        written.size() == names_.size() && statement_.named_outputs.size() == names_.size();
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const auto column = std::ranges::find(columns, names_[i], &SharedColumn::own_name);
      if (column != columns.end()) {
        found.columns[i].name = column->name;
      } else if (all_written && !statement_.named_outputs[i]) {
        found.columns[i].name = written[i];
      }
    }
  }

  const std::string& sql_;
  const Obstacle& obstacle_;
  const Lender& lender_;
  Process& process_;
  const Progress& progress_;
  const std::optional<syntax::Tokens> tokens_ = tokens_of(sql_);
  Statement statement_;
  std::vector<Handover> tables_;
  std::vector<std::string> names_;  // of the outputs
  std::vector<std::string> types_;
};

}  // namespace

Answer answer(const Query& query, const SqlError& obstacle, const Lender& lender, std::uint64_t memory_bytes,
              const Progress& progress) {
  const std::string& sql = query.sql();
  if (sql.size() > kMostSqlBytes)
    throw SqlError(fmt::format("the query is {} bytes long; the limit is {}", sql.size(), kMostSqlBytes),
                   kMostSqlBytes);
  if (const std::string valid = valid_utf8(sql); valid != sql)
    throw SqlError("this is not UTF-8 text", std::ranges::mismatch(sql, valid).in1 - sql.begin());
  if (const std::size_t zero = sql.find('\0'); zero != std::string::npos)
    throw SqlError("unexpected control character 0x00", zero);
  const Obstacle why{obstacle, is_parsed(query)};
  const std::optional<std::filesystem::path> program = find_program();
  if (!program) refuse_without_duckdb(why);
  progress.report("Starting DuckDB");
  Process process(*program, memory_bytes, progress);
  Answer found = Run(sql, why, lender, process, progress).answer();
  found.why_duckdb = why.reason();
  return found;
}

}  // namespace clscope::query::duckdb
