#include "app/cli/json_writer.h"

#include <cmath>

#include "app/cli/terminal.h"
#include "engine/text/json.h"

namespace clscope::cli {

JsonWriter& JsonWriter::raw(std::string_view json) {
  if (needs_comma_) text_ += ", ";
  text_ += json;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  raw({&bracket, 1});
  needs_comma_ = false;
  ++depth_;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  text_ += bracket;
  needs_comma_ = true;
  if (--depth_ == 0) text_ += '\n';
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ": ";
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(double number) {
  const std::string text = to_text(number);
  return std::isfinite(number) ? raw(text) : value(text);
}

JsonWriter& JsonWriter::value(std::string_view text) { return raw(json_string(text)); }

JsonWriter& JsonWriter::value(const Value& cell) {
  if (is_null(cell)) return null();
  if (const auto* number = std::get_if<double>(&cell)) return value(*number);
  if (std::holds_alternative<Decimal>(cell) || std::holds_alternative<bool>(cell)) return raw(to_text(cell));
  return value(to_text(cell));
}

void JsonWriter::print() {
  cli::print(text_);
  text_.clear();
}

}  // namespace clscope::cli
