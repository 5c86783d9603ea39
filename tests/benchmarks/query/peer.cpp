#include "tests/benchmarks/query/peer.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "engine/query/query_engine.h"

namespace clscope::benchmark {
namespace {

// How DuckDB makes the column's values from `ordinals`, a column of 64-bit integers.
std::string values_from(const ColumnSource& column, const std::string& ordinals) {
  switch (column.type) {
    case Type::Decimal:
      return fmt::format("{}::DECIMAL(11,0) * {}", ordinals, to_text(Decimal{1, column.scale}));
    case Type::Date:
      return fmt::format("DATE '1970-01-01' + {}::INTEGER", ordinals);
    case Type::Timestamp:
      return fmt::format("make_timestamp({})", ordinals);
    case Type::Text: {
      std::vector<std::string> texts;
      for (std::size_t code = 0; code < column.dictionary->size(); ++code) {
        texts.push_back(sql_literal(std::string((*column.dictionary)[code])));
      }
      return fmt::format("[{}][{} + 1]", fmt::join(texts, ","), ordinals);
    }
    default:
      return ordinals;
  }
}

}  // namespace

Peer::Peer(std::vector<std::string> command) {
  std::signal(SIGPIPE, SIG_IGN);
  std::array<int, 2> to{};
  std::array<int, 2> from{};
  if (pipe2(to.data(), O_CLOEXEC) != 0 || pipe2(from.data(), O_CLOEXEC) != 0)
    throw Error("cannot make a pipe");
  fcntl(to[1], F_SETPIPE_SZ, 1 << 20);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, to[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, from[1], STDOUT_FILENO);
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  const int status = posix_spawnp(&process_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(to[0]);
  close(from[1]);
  requests_ = fdopen(to[1], "w");
  replies_ = fdopen(from[0], "r");
  try {
    if (status != 0) throw Error(fmt::format("cannot start {}: {}", command[0], std::strerror(status)));
    name_ = read_reply().rows.at(0).at(0);
  } catch (...) {
    end();
    throw;
  }
}

Peer::~Peer() { end(); }

void Peer::end() {
  std::fclose(requests_);
  std::fclose(replies_);
  if (process_ > 0) waitpid(process_, nullptr, 0);
}

Peer::Reply Peer::ask(const std::string& request, std::span<const std::byte> data) {
  std::string line = request;
  std::ranges::replace(line, '\n', ' ');
  line += '\n';
  std::fwrite(line.data(), 1, line.size(), requests_);
  if (!data.empty()) std::fwrite(data.data(), 1, data.size(), requests_);
  std::fflush(requests_);
  return read_reply();
}

std::string Peer::read_line() {
  std::string line;
  for (int c = getc_unlocked(replies_); c != '\n'; c = getc_unlocked(replies_)) {
    if (c == EOF) throw Error("the peer has ended");
    line += static_cast<char>(c);
  }
  return line;
}

Peer::Reply Peer::read_reply() {
  const std::vector<std::string> head = test::split(read_line(), "\t");
  if (head.front() != "ok") throw Error(head.back());
  Reply reply{std::stod(head.at(1)), test::TextRows(std::stoull(head.at(2)))};
  for (auto& row : reply.rows) row = test::split(read_line(), "\t");
  return reply;
}

void load_into_duckdb(Peer& duckdb, const std::vector<GeneratedTable>& tables) {
  constexpr std::uint64_t kBatchRows = std::uint64_t{122'880} * 16;  // whole row groups
  duckdb.ask("reset");
  for (const GeneratedTable& table : tables) {
    std::vector<std::string> definitions;
    std::vector<std::string> values;
    std::string kinds;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      definitions.push_back(table.columns[i].name + ' ' + table.sql_types[i]);
      values.push_back(values_from(table.columns[i], fmt::format("c{}", i)));
      kinds += table.columns[i].type == Type::Float ? 'd' : 'q';
    }
    duckdb.ask(fmt::format("rows\tCREATE TABLE {} ({})", table.name, fmt::join(definitions, ",")));
    std::vector<std::int64_t> batch;
    for (std::uint64_t first = 0; first < table.rows; first += kBatchRows) {
      const std::uint64_t rows = std::min(kBatchRows, table.rows - first);
      batch.resize(rows * table.columns.size());
      // The ordinal of a positive double is its bit pattern.
      for (std::size_t i = 0; i < table.columns.size(); ++i)
        table.columns[i].read(first, {&batch[i * rows], rows}, {});
      duckdb.ask(fmt::format("append\t{}\t{}\tINSERT INTO {} SELECT {} FROM batch", rows, kinds, table.name,
                             fmt::join(values, ",")),
                 std::as_bytes(std::span(batch)));
    }
  }
  duckdb.ask("rows\tCHECKPOINT");
}

}  // namespace clscope::benchmark
