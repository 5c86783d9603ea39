#include "engine/query/duckdb/process.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "engine/job/parallel.h"
#include "engine/job/stopwatch.h"
#include "engine/system/files/mapped_file.h"
#include "engine/system/memory/free_memory.h"
#include "engine/system/process/foreign_program.h"
#include "engine/system/process/messages.h"
#include "engine/system/programs/own_files.h"
#include "engine/text/ascii.h"
#include "engine/text/json.h"
#include "engine/text/units.h"
#include "engine/text/utf8.h"

namespace clscope::query::duckdb {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kMostDiskBytes = std::uint64_t{16} << 30;  // for a result, and again for spilling
constexpr std::uint64_t kUncountedBytes = 128 << 20;  // DuckDB's limit leaves out part of its memory
constexpr std::size_t kMostKeptOutput = 1 << 20;
constexpr double kNoticedMilliseconds = 200;
constexpr std::string_view kRows = "rows.csv";

// pip's command is a Python script, which takes longer to start than the program that it runs.
fs::path behind_script(const fs::path& program) {
  if (std::ifstream(program).get() != '#') return program;
  std::error_code ignored;
  for (const auto& python : fs::directory_iterator(program.parent_path() / "../lib", ignored)) {
    for (const char* packages : {"site-packages", "dist-packages"}) {
      if (fs::path own = python.path() / packages / "duckdb_cli/duckdb"; is_executable(own)) return own;
    }
  }
  return program;
}

std::string error_field(const std::string& json, const char* key) {
  const Json error = Json::parse(json, nullptr, false);
  return error.contains(key) && error[key].is_string() ? error[key].get<std::string>() : "";
}

// Further lines suggest names that need not fit, and settings that cannot be changed.
std::string first_line(const std::string& text) { return printable(text.substr(0, text.find('\n'))); }

}  // namespace

std::optional<fs::path> find_program() {
  std::optional<fs::path> found = environment_variable("CLSCOPE_DUCKDB");
  if (found && !found->has_parent_path()) {
    found = find_on_path(found->string());
  } else if (!found) {
    found = find_own_file("duckdb");
    if (!found) found = find_on_path("duckdb");
  }
  return found && is_executable(*found) ? std::optional(behind_script(fs::canonical(*found))) : std::nullopt;
}

std::string text_expression(std::string_view text) {
  const std::span bytes(reinterpret_cast<const unsigned char*>(text.data()), text.size());
  return fmt::format("decode(from_hex('{:02x}'))", fmt::join(bytes, ""));
}

std::string table_of(std::string_view select) { return fmt::format("query({})", text_expression(select)); }

std::string quoted_name(std::string_view name) {
  std::string result = "\"";
  for (const char c : name) result.append(c == '"' ? 2 : 1, c);
  return result + '"';
}

std::string view_statement(const std::string& name, const std::string& table) {
  if (std::ranges::any_of(name, [](unsigned char c) { return c < ' '; }))
    throw Error("DuckDB cannot be given a table whose name has a control character; give it another name");
  return fmt::format("CREATE OR REPLACE VIEW {} AS FROM {};", quoted_name(name), table);
}

// An error has the first keys, and json_serialize_sql's result the second.
Refusal::Refusal(const std::string& json)
    : Error(first_line(error_field(json, "exception_message") + error_field(json, "error_message"))),
      type(lower_case(error_field(json, "exception_type") + error_field(json, "error_type"))),
      subtype(error_field(json, "error_subtype")),
      name(error_field(json, "name")) {
  std::istringstream listed(error_field(json, "candidates"));
  for (std::string candidate; std::getline(listed, candidate, ',');) candidates.push_back(candidate);
  if (const std::string place = error_field(json, "position"); !place.empty())
    position = std::strtoull(place.c_str(), nullptr, 10);
}

Process::Process(const fs::path& program, std::uint64_t memory_bytes, const Progress& progress)
    : child_({.task = std::string(ForeignProgram::kTask),
              .environment = {{"HOME", folder_.path()}, {"TZ", "UTC"}, {"DUCKDB_AGENT_MODE", "0"}}}),
      progress_(progress),
      memory_bytes_(memory_bytes > 0 ? memory_bytes : available_memory_bytes() / 2),
      disk_bytes_(std::min(kMostDiskBytes, fs::space(folder_.path()).available / 3)) {
  child_.set_memory_limit(memory_bytes_ + memory_bytes_ / 4 + kUncountedBytes);
  child_.send(encode(ForeignProgram{{program, "-batch", "-init", "/dev/null"}, folder_.path()}));
  run("SET errors_as_json = true; SET autoinstall_known_extensions = false; SET autoload_known_extensions = "
      "false;"
      "SET allow_community_extensions = false; SET allow_persistent_secrets = false; SET enable_logging = "
      "false;" +
      fmt::format("SET threads = {}; SET memory_limit = '{}B'; SET max_temp_directory_size = '{}B';"
                  "SET temp_directory = 'spill'; SET parquet_metadata_cache = true;",
                  parallel_threads(), memory_bytes_, disk_bytes_));
  try {
    run("SET error_on_division_by_zero = false;");
  } catch (const Refusal&) {
    // Before 2.0 there is no such setting, and 1 % 0 is NULL as on the device.
  }
}

void Process::lock(std::span<const fs::path> files) {
  std::vector<std::string> paths;
  for (const fs::path& file : files) paths.push_back(text_expression(file.string()));
  run(fmt::format(
      "SET allowed_directories = [{}]; SET allowed_paths = [{}]; SET enable_external_access = false;"
      "SET lock_configuration = true;",
      text_expression(fs::canonical(folder()).string()), fmt::join(paths, ", ")));
}

void Process::run(const std::string& statements) {
  const std::string mark = "clscope-done\n";
  child_.send_input(statements + "\n.print " + mark);
  std::string output;
  const auto keep = [&](std::string_view text) {
    if (output.size() > 2 * kMostKeptOutput) output.erase(kMostKeptOutput, kMostKeptOutput / 2);
    output += text;
  };
  const Stopwatch waited;
  const auto is_done = [&] {
    if (waited.milliseconds() > kNoticedMilliseconds) progress_.report("Waiting for DuckDB");
    std::error_code missing;
    if (fs::file_size(folder() / kRows, missing) > disk_bytes_ && !missing)
      throw Error(
          fmt::format("the result is larger than the limit of {}; add a LIMIT", format_bytes(disk_bytes_)));
    return output.ends_with(mark);
  };
  const std::optional<ChildEnd> end = child_.wait_until(is_done, {.on_errors = keep}, progress_);
  progress_.throw_if_cancelled();
  if (end) throw Error(fmt::format("DuckDB {}. {}", end->description(), first_line(output)));
  output.resize(output.size() - mark.size());
  const std::size_t error = output.find("{\"exception_type\"");
  if (error == std::string::npos && output.find("Error") != std::string::npos)
    throw Error("DuckDB failed: " + first_line(output));
  if (error == std::string::npos) return;
  Refusal refusal(output.substr(error, output.find('\n', error) - error));
  if (refusal.type != "out of memory") throw std::move(refusal);
  throw Error(fmt::format("DuckDB needs more than its limit of {} of memory, with {} on disk, for this query",
                          format_bytes(memory_bytes_), format_bytes(disk_bytes_)));
}

fs::path Process::write_rows(const std::string& select) {
  fs::remove(folder() / kRows);
  run(fmt::format("COPY ({}) TO '{}' (FORMAT csv, HEADER false, FORCE_QUOTE *);", select, kRows));
  return folder() / kRows;
}

std::vector<std::vector<std::string>> Process::rows(const std::string& select) {
  const std::string all = read_file(write_rows(select));
  std::vector<std::vector<std::string>> rows;
  for (std::string_view csv = all; !csv.empty();) {
    if (rows.empty() || all[all.size() - csv.size() - 1] == '\n') rows.emplace_back();
    assign_field(rows.back().emplace_back(), take_field(csv).value_or(""));
  }
  return rows;
}

std::optional<std::string_view> take_field(std::string_view& csv) {
  std::size_t end = 0;
  while (end < csv.size() && csv[end] == '"') end = std::min(csv.find('"', end + 1), csv.size() - 1) + 1;
  const auto field = end < 2 ? std::nullopt : std::optional(csv.substr(1, end - 2));
  csv.remove_prefix(std::min(end + 1, csv.size()));
  return field;
}

void assign_field(std::string& text, std::string_view field) {
  text.clear();
  for (std::size_t quote = 0; (quote = field.find("\"\"")) != std::string_view::npos;
       field.remove_prefix(quote + 2))
    text += field.substr(0, quote + 1);
  text += field;
}

}  // namespace clscope::query::duckdb
