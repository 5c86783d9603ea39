// Gives DuckDB one table: from a Parquet file that it reads as clscope would, or else from clscope's memory.
#pragma once

#include "engine/query/duckdb/lender.h"
#include "engine/query/duckdb/statement.h"
#include "engine/query/duckdb/translation.h"

namespace clscope::query::duckdb {

class Handover {
 public:
  Handover(const NamedTable& table, std::size_t number) : named_(&table), number_(number) {}

  const NamedTable& named() const { return *named_; }
  std::vector<Reference> references;
  std::optional<std::filesystem::path> parquet_file;

  // Settles the columns, of which only those in `names` are needed unless a reference needs all.
  void declare(Process& process, const std::vector<std::string>& names, const Lender& lender);
  // A view for each name that the references give it. In `wide` ones, exact numbers have 38 digits.
  void make_views(Process& process, bool wide) const;
  // Writes its rows, unless DuckDB reads the file.
  OperatorProfile fill(Process& process, const syntax::Tokens* tokens, const Lender& lender,
                       const Progress& progress) const;

  const std::vector<SharedColumn>& columns() const { return columns_; }
  const std::vector<std::string>& all_names() const { return all_names_; }
  const TablePtr& table() const { return table_; }  // null if DuckDB reads the file

 private:
  using Wanted = std::optional<std::vector<std::string>>;
  bool declare_from_file(Process& process, const Wanted& wanted);
  void declare_from_memory(Process& process, const Wanted& wanted, const Lender& lender);

  const NamedTable* named_;
  std::size_t number_;
  TablePtr table_;
  std::string source_;  // what the views select from
  std::vector<SharedColumn> columns_;
  std::vector<std::size_t> indexes_;  // of those in `table_`
  std::vector<std::string> all_names_;
};

}  // namespace clscope::query::duckdb
