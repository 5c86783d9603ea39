// DuckDB's shell as a child process, which is given statements and writes their results to files.
#pragma once

#include <span>
#include <vector>

#include "engine/system/files/paths.h"
#include "engine/system/process/child_process.h"

namespace clscope::query::duckdb {

// $CLSCOPE_DUCKDB if that is set; else beside clscope's programs or on PATH.
std::optional<std::filesystem::path> find_program();

// An expression for any text, and a table for any SELECT, that hold only hexadecimal digits of it. The shell
// takes some lines for commands of its own, so nothing else of a user's may reach it.
std::string text_expression(std::string_view text);
std::string table_of(std::string_view select);

// In double quotes. Within table_of() it may hold anything.
std::string quoted_name(std::string_view name);

// Defines a view of any table under that name, which the shell does get to see. Throws Error for a control
// character in it.
std::string view_statement(const std::string& name, const std::string& table);

// What DuckDB refused, in its own words.
struct Refusal : Error {
  explicit Refusal(const std::string& json);

  std::string type;     // "parser", "binder", "out of range"
  std::string subtype;  // "COLUMN_NOT_FOUND"
  std::string name;     // that was not found
  std::vector<std::string> candidates;
  std::optional<std::size_t> position;
};

class Process {
 public:
  // A `memory_bytes` of 0 takes half of what is free.
  Process(const std::filesystem::path& program, std::uint64_t memory_bytes, const Progress& progress);

  // A private one, in which it runs.
  const std::filesystem::path& folder() const { return folder_.path(); }

  // From now on it reaches no files but these and its folder's, and no setting changes.
  void lock(std::span<const std::filesystem::path> files);

  // Each of these waits, and throws Refusal, Cancelled, or Error where a limit was passed. The text is one
  // line.
  void run(const std::string& statements);
  // As CSV without a header, in which every value but NULL has quotes.
  std::filesystem::path write_rows(const std::string& select);
  std::vector<std::vector<std::string>> rows(const std::string& select);

 private:
  TemporaryFolder folder_;
  ChildProcess child_;
  const Progress& progress_;
  std::uint64_t memory_bytes_;
  std::uint64_t disk_bytes_;
};

// Takes the first field off such CSV, with the comma or line break after it. Gives its text between the
// quotes, where a quote is still doubled, or nothing for NULL.
std::optional<std::string_view> take_field(std::string_view& csv);
void assign_field(std::string& text, std::string_view field);

}  // namespace clscope::query::duckdb
