#include "engine/export/arrow_export.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/system/process/child_process.h"
#include "engine/system/process/messages.h"
#include "engine/system/programs/arrow_program.h"

namespace clscope {
namespace {

using arrow_output::Buffers;
using arrow_output::Field;

constexpr std::int64_t kArrowBatchRows = 65'536;
constexpr std::size_t kBatchBytes = 8 << 20;

// A result's scales and ranges show only in its values.
std::vector<Field> fields_of(QueryEngine& engine, const Answer& answer, const std::vector<std::string>& names,
                             const Progress& progress) {
  std::vector<Field> fields;
  std::vector<std::pair<Int128, Int128>> ranges(names.size());
  for (const ResultColumn& column : answer.columns) fields.push_back({names[fields.size()], column.type});
  const auto note = [&](std::span<const Value> row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto* number = std::get_if<Decimal>(&row[i]);
      const auto* time = std::get_if<Timestamp>(&row[i]);
      if (number == nullptr && time == nullptr) continue;
      const Int128 ordinal = number != nullptr ? number->digits : time->in_nanoseconds();
      fields[i].scale = std::max(fields[i].scale, number != nullptr ? number->scale : time->scale);
      ranges[i] = {std::min(ranges[i].first, ordinal), std::max(ranges[i].second, ordinal)};
    }
  };
  engine.for_each_row(answer, 0, answer.row_count, note, progress);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    Field& field = fields[i];
    const auto [low, high] = ranges[i];
    const Int128 most = std::max(high, -low);
    const bool fits_64 = low >= INT64_MIN && high <= INT64_MAX;
    if (field.type == Type::Timestamp ? field.scale > 0 && !fits_64 : most >= power_of_ten(kMaxScale))
      throw Error(fmt::format(
          "the column {} has a value that Parquet and Arrow cannot hold; write CSV instead", field.name));
    field.is_unsigned = field.type == Type::Integer && !fits_64 && low >= 0 && high <= UINT64_MAX;
    field.is_wide = field.type == Type::Integer ? !fits_64 && !field.is_unsigned
                                                : most >= power_of_ten(18) || field.scale > 18;
  }
  return fields;
}

template <class T>
void append_bytes(std::string& bytes, T value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void append_bit(std::string& bytes, std::int64_t row, bool bit) {
  if (row % 8 == 0) bytes += '\0';
  bytes.back() = static_cast<char>(bytes.back() | static_cast<int>(bit) << row % 8);
}

template <class T>
T or_zero(const Value& value) {
  return is_null(value) ? T{} : std::get<T>(value);
}

void append(Buffers& column, const Field& field, std::int64_t row, const Value& value) {
  append_bit(column.present, row, !is_null(value));
  switch (field.type) {
    case Type::Integer:
    case Type::Decimal:
      if (field.type == Type::Decimal || field.is_wide)
        return append_bytes(column.values, or_zero<Decimal>(value).digits);
      return append_bytes(column.values, static_cast<std::uint64_t>(or_zero<Decimal>(value).digits));
    case Type::Float:
      return append_bytes(column.values, or_zero<double>(value));
    case Type::Boolean:
      return append_bit(column.values, row, or_zero<bool>(value));
    case Type::Date:
      return append_bytes(column.values, static_cast<std::int32_t>(or_zero<Date>(value).days));
    case Type::Timestamp: {
      const auto time = or_zero<Timestamp>(value);
      return append_bytes(column.values, static_cast<std::int64_t>(field.scale > 0 ? time.in_nanoseconds()
                                                                                   : time.microseconds));
    }
    case Type::Text:
      if (row == 0) append_bytes(column.values, std::int64_t{0});
      if (!is_null(value)) column.text += std::get<std::string>(value);
      return append_bytes(column.values, std::ssize(column.text));
  }
}

}  // namespace

void require_arrow_writer() {
  if (!find_arrow_importer())
    throw Error(
        "Parquet and Arrow files are written by clscope-arrow, which is not installed; write CSV instead");
}

void write_arrow(QueryEngine& engine, const Answer& answer, arrow_output::Container container,
                 const std::vector<std::string>& names, const std::function<void(std::string_view)>& write,
                 const Progress& progress) {
  // A fetch's own stages say nothing of how far the export is.
  std::uint64_t sent = 0;
  const Progress writing([&](std::string_view, double) {
    progress.report("Writing rows", static_cast<double>(sent) / static_cast<double>(answer.row_count + 1));
  });
  const std::vector<Field> fields = fields_of(engine, answer, names, writing);
  ChildProcess child(
      {.task = std::string(arrow_output::kTask), .program = find_arrow_importer().value_or("")});
  child.send(encode(arrow_output::Start{container, fields}));
  int untaken = 0;
  const ChildListener listener{.on_message = [&](const Message&) { --untaken; }, .on_output = write};
  const auto fail = [&](const ChildEnd& end) {
    progress.throw_if_cancelled();
    throw Error("cannot write the file: " +
                (end.failure.empty() ? "clscope-arrow " + end.description() : end.failure));
  };
  arrow_output::Batch batch{0, std::vector<Buffers>(fields.size())};
  const auto send = [&] {
    sent += batch.rows;
    writing.report({});
    child.send(encode(std::exchange(batch, {0, std::vector<Buffers>(fields.size())})));
    ++untaken;
    if (const auto end = child.wait_until([&] { return untaken < 2; }, listener, progress)) fail(*end);
  };
  const auto add = [&](std::span<const Value> row) {
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < row.size(); ++i) {
      append(batch.columns[i], fields[i], batch.rows, row[i]);
      bytes += batch.columns[i].values.size() + batch.columns[i].text.size();
    }
    if (++batch.rows == kArrowBatchRows || bytes > kBatchBytes) send();
  };
  engine.for_each_row(answer, 0, answer.row_count, add, writing);
  if (batch.rows > 0) send();
  child.send(encode(batch));
  if (const ChildEnd end = child.wait(listener, progress); !end.succeeded()) fail(end);
}

}  // namespace clscope
