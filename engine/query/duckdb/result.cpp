#include "engine/query/duckdb/result.h"

#include <charconv>

#include "engine/query/duckdb/process.h"
#include "engine/query/run/result_rows.h"
#include "engine/query/scalar/literals.h"
#include "engine/system/files/mapped_file.h"
#include "engine/table/calendar.h"
#include "engine/text/ascii.h"

namespace clscope::query::duckdb {
namespace {

constexpr std::size_t kRowsPerMark = 32;

struct ResultField {
  Type type = Type::Text;
  int scale = 0;
  bool single = false;
  bool may_not_fit = false;
};

ResultField field_of(const std::string& type) {
  if (type.ends_with(']')) return {};
  if (type.ends_with("INT") || type.ends_with("INTEGER") || type == "BIGNUM")
    return {.type = Type::Integer, .may_not_fit = type == "UHUGEINT" || type == "BIGNUM"};
  if (type.starts_with("DECIMAL(")) {
    const int scale = std::stoi(type.substr(type.find(',') + 1));
    return {scale > 0 ? Type::Decimal : Type::Integer, scale};
  }
  if (type == "DOUBLE" || type == "FLOAT") return {.type = Type::Float, .single = type == "FLOAT"};
  if (type == "BOOLEAN") return {Type::Boolean};
  if (type == "DATE") return {.type = Type::Date, .may_not_fit = true};
  if (!type.starts_with("TIMESTAMP")) return {};
  return {
      .type = Type::Timestamp, .scale = type.ends_with("_NS") ? kNanosecondScale : 0, .may_not_fit = true};
}

template <class Number>
double float_of(std::string_view text) {
  Number number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number + 0.0;
}

bool read_exact(std::string_view text, int scale, Value& value) {
  Int128 digits = 0;
  for (const char c : text) {
    if (is_digit(c) &&
        (__builtin_mul_overflow(digits, 10, &digits) || __builtin_add_overflow(digits, c - '0', &digits)))
      return false;
  }
  value = Decimal{text.starts_with('-') ? -digits : digits, scale};
  return true;
}

// Whether it fits.
bool read_value(const ResultField& field, std::string_view text, Value& value) {
  if (field.type == Type::Integer || field.type == Type::Decimal) return read_exact(text, field.scale, value);
  if (field.type == Type::Text) {
    auto* own = std::get_if<std::string>(&value);
    assign_field(own != nullptr ? *own : value.emplace<std::string>(), text);
  } else if (field.type == Type::Float) {
    value = field.single ? float_of<float>(text) : float_of<double>(text);
  } else if (field.type == Type::Boolean) {
    value = text == "true";
  } else if (const std::optional<Timestamp> time = parse_timestamp(text)) {
    value = field.type == Type::Date ? Value{Date{floor_divide(time->microseconds, kMicrosecondsPerDay)}}
                                     : Value{Timestamp{time->microseconds, time->nanoseconds, field.scale}};
  } else {
    return false;
  }
  return true;
}

class FileRows final : public RowBlock {
 public:
  FileRows(const std::filesystem::path& file, const std::vector<std::string>& types, const Progress& progress)
      : file_(file) {
    for (const std::string& type : types) fields_.push_back(field_of(type));
    Value value;
    for (std::string_view csv = file_.bytes(); !csv.empty(); ++rows_) {
      if (rows_ % kRowsPerMark == 0) marks_.push_back(file_.bytes().size() - csv.size());
      if (rows_ % 65'536 == 0) progress.throw_if_cancelled();
      for (ResultField& field : fields_) {
        const auto text = take_field(csv);
        // The least HUGEINT is one below the least exact number.
        if (text && (field.may_not_fit || text->size() > kMaxScale + 1) && field.type != Type::Text &&
            !read_value(field, *text, value))
          field = {};
      }
    }
  }

  Type type(std::size_t column) const { return fields_[column].type; }
  std::size_t size() const override { return rows_; }

  void for_each(std::size_t first, std::size_t count,
                const std::function<void(std::span<const Value>)>& visit) const override {
    if (count == 0) return;
    std::string_view csv = file_.bytes().substr(marks_[first / kRowsPerMark]);
    for (std::size_t skipped = first % kRowsPerMark * fields_.size(); skipped > 0; --skipped) take_field(csv);
    std::vector<Value> cells(fields_.size());
    for (; count > 0; --count) {
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const auto text = take_field(csv);
        if (!text || !read_value(fields_[i], *text, cells[i])) cells[i] = Null{};
      }
      visit(cells);
    }
  }

 private:
  MappedFile file_;
  std::vector<ResultField> fields_;
  std::vector<std::size_t> marks_;  // where every 32nd row starts
  std::size_t rows_ = 0;
};

}  // namespace

Answer read_result(const std::filesystem::path& file, const std::vector<std::string>& names,
                   const std::vector<std::string>& types, const Progress& progress) {
  auto rows = std::make_unique<FileRows>(file, types, progress);
  Answer answer{.row_count = rows->size()};
  for (const std::string& name : names) answer.columns.push_back({name, rows->type(answer.columns.size())});
  answer.rows = std::make_shared<ResultRows>(std::move(rows));
  return answer;
}

}  // namespace clscope::query::duckdb
