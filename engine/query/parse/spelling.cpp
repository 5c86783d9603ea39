// Writes names and values so that the parser reads them back unchanged.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/query/parse/syntax.h"
#include "engine/query/query_engine.h"

namespace clscope {
namespace {

std::string in_quotes(std::string_view text, char quote) {
  std::string result(1, quote);
  for (const char c : text) result.append(c == quote ? 2 : 1, c);
  return result + quote;
}

// The grammar knows which words are reserved.
bool reads_as_itself(std::string_view name) {
  try {
    const syntax::Select select = syntax::parse(fmt::format("SELECT {0} FROM {0}", name));
    return select.outputs.front().expression.text == name && select.from.size() == 1 &&
           select.from.front().name == name;
  } catch (const SqlError&) {
    return false;
  }
}

}  // namespace

std::string sql_name(std::string_view name) {
  return reads_as_itself(name) ? std::string(name) : in_quotes(name, '"');
}

std::string sql_literal(const Value& value) {
  std::string text = to_text(value);
  if (std::holds_alternative<std::string>(value)) return in_quotes(text, '\'');
  if (std::holds_alternative<Date>(value)) return fmt::format("DATE '{}'", text);
  if (std::holds_alternative<Timestamp>(value)) {
    std::ranges::replace(text, 'T', ' ');
    return fmt::format("TIMESTAMP '{}'", text);
  }
  if (const auto* number = std::get_if<double>(&value); number != nullptr && !std::isfinite(*number)) {
    return fmt::format("CAST('{}' AS DOUBLE)", text);
  }
  return text;
}

}  // namespace clscope
