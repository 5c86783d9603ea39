#include "app/arrow_importer/arrow_values.h"

#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/util/decimal.h>
#include <fmt/format.h>

#include <cstring>

#include "engine/import/binary/element_type.h"
#include "engine/import/cells/number_text.h"
#include "engine/import/limits.h"
#include "engine/job/error.h"
#include "engine/table/calendar.h"
#include "engine/table/time_text.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

using Id = arrow::Type;
using arrow_messages::Field;
using arrow_messages::Values;

template <class T, class From>
const T& as(const From& from) {
  return static_cast<const T&>(from);
}

// The type of the values, without a dictionary or an extension's name around it.
const arrow::DataType& plain_type(const arrow::DataType& type) {
  if (type.id() == Id::DICTIONARY) return plain_type(*as<arrow::DictionaryType>(type).value_type());
  if (type.id() == Id::EXTENSION) return plain_type(*as<arrow::ExtensionType>(type).storage_type());
  return type;
}

ElementType element_of(const arrow::DataType& type) {
  using Kind = ElementType::Kind;
  const Kind integer = arrow::is_unsigned_integer(type.id()) ? Kind::Unsigned : Kind::Signed;
  return {arrow::is_floating(type.id()) ? Kind::Float : integer, static_cast<std::size_t>(type.byte_width())};
}

const char* first_value(const arrow::Array& array) {
  return array.data()->GetValues<char>(1, array.offset() * array.type()->byte_width());
}

std::int64_t ticks_per_second(arrow::TimeUnit::type unit) {
  return static_cast<std::int64_t>(power_of_ten(3 * unit));
}

void scale_times(const arrow::DataType& type, const Field& field, Values& values) {
  if (field.meaning.scale == kNanosecondScale) return;
  constexpr std::int64_t kMicroseconds = 1'000'000;
  const std::int64_t ticks =
      type.id() == Id::TIMESTAMP ? ticks_per_second(as<arrow::TimestampType>(type).unit()) : 1'000;
  for (std::size_t row = 0; row < values.ordinals.size(); ++row) {
    if (values.present[row] == 0) continue;
    std::int64_t& value = values.ordinals[row];
    const Int128 instant =
        Int128{value} * (type.id() == Id::DATE32 ? kMicrosecondsPerDay : kMicroseconds / ticks);
    if (!is_in_calendar(instant))
      throw Error(fmt::format("column \"{}\" has a time outside the years 1 to 9999.", field.name));
    value = floor_divide(static_cast<std::int64_t>(instant),
                         field.meaning.type == Type::Date ? kMicrosecondsPerDay : 1);
  }
}

std::string time_of_day(std::int64_t ticks, arrow::TimeUnit::type unit) {
  const std::int64_t seconds = ticks / ticks_per_second(unit);
  std::string text = fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (const std::int64_t rest = ticks % ticks_per_second(unit); rest != 0) {
    text += fmt::format(".{:0{}}", rest, 3 * static_cast<int>(unit));
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text;
}

// Arrow's own spelling of a small number has an exponent, which would mark it as a float.
std::string decimal_text(const std::string& whole, int scale) {
  constexpr int kModestScale = 6;
  constexpr int kWidestScale = 300;
  if (std::abs(scale) > kWidestScale) throw Error("a decimal has a scale of more than 300.");
  if (scale <= 0) return whole == "0" ? whole : whole + std::string(-scale, '0');
  const bool negative = whole.starts_with('-');
  const std::string digits =
      fmt::format("{:0>{}}", std::string_view(whole).substr(negative ? 1 : 0), scale + 1);
  const std::size_t point = digits.size() - scale;
  std::string_view fraction = std::string_view(digits).substr(point);
  // Writers choose a scale such as 18 whatever the values, and its idle zeros would only widen the codes.
  if (scale > kModestScale)
    fraction = fraction.substr(0, std::max<std::size_t>(fraction.find_last_not_of('0') + 1, 1));
  return fmt::format("{}{}.{}", negative ? "-" : "", std::string_view(digits).substr(0, point), fraction);
}

void append_bytes(std::string_view bytes, std::string& text, std::string& loss) {
  if (bytes.size() > kMaxCellBytes)
    throw Error(fmt::format("a cell is longer than the limit of {} MiB.", kMaxCellBytes >> 20));
  if (valid_utf8_length(bytes) == bytes.size()) {
    text += bytes;
    return;
  }
  loss = "has values that are not UTF-8 text; they are shown in hexadecimal.";
  text += "0x";
  for (const char byte : bytes) text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
}

void append_text(const arrow::Array& array, std::int64_t row, std::string& text, std::string& loss) {
  const arrow::DataType& type = *array.type();
  const auto append_decimal = [&](const auto& number) {
    text += decimal_text(number.ToIntegerString(), as<arrow::DecimalType>(type).scale());
  };
  switch (type.id()) {
    case Id::STRING:
    case Id::BINARY:
      return append_bytes(as<arrow::BinaryArray>(array).GetView(row), text, loss);
    case Id::LARGE_STRING:
    case Id::LARGE_BINARY:
      return append_bytes(as<arrow::LargeBinaryArray>(array).GetView(row), text, loss);
    case Id::STRING_VIEW:
    case Id::BINARY_VIEW:
      return append_bytes(as<arrow::BinaryViewArray>(array).GetView(row), text, loss);
    case Id::FIXED_SIZE_BINARY:
      return append_bytes(as<arrow::FixedSizeBinaryArray>(array).GetView(row), text, loss);
    case Id::TIME32:
      text += time_of_day(as<arrow::Time32Array>(array).Value(row), as<arrow::TimeType>(type).unit());
      return;
    case Id::TIME64:
      text += time_of_day(as<arrow::Time64Array>(array).Value(row), as<arrow::TimeType>(type).unit());
      return;
    case Id::DECIMAL32:
      return append_decimal(arrow::Decimal32(as<arrow::Decimal32Array>(array).GetValue(row)));
    case Id::DECIMAL64:
      return append_decimal(arrow::Decimal64(as<arrow::Decimal64Array>(array).GetValue(row)));
    case Id::DECIMAL128:
      return append_decimal(arrow::Decimal128(as<arrow::Decimal128Array>(array).GetValue(row)));
    case Id::DECIMAL256:
      return append_decimal(arrow::Decimal256(as<arrow::Decimal256Array>(array).GetValue(row)));
    default:
      throw Error("unexpected Arrow type " + type.ToString());
  }
}

Values looked_up(const arrow::DictionaryArray& array, const Field& field, std::string& loss,
                 Allowance& allowance) {
  Allowance for_dictionary = allowance;
  const Values dictionary = values_of(*array.dictionary(), field, loss, for_dictionary);
  Values values{std::vector<std::int64_t>(array.length()), std::vector<std::uint8_t>(array.length())};
  for (std::int64_t row = 0; row < array.length(); ++row) {
    if (array.IsValid(row)) {
      const std::int64_t index = array.GetValueIndex(row);
      values.present[row] = dictionary.present[index];
      values.ordinals[row] = dictionary.ordinals[index];
      const std::int64_t start = index > 0 ? dictionary.ordinals[index - 1] : 0;
      if (field.meaning.type == Type::Text) {
        allowance.take(dictionary.ordinals[index] - start);
        values.text.append(dictionary.text, start, dictionary.ordinals[index] - start);
      }
    }
    if (field.meaning.type == Type::Text)
      values.ordinals[row] = static_cast<std::int64_t>(values.text.size());
  }
  return values;
}

}  // namespace

bool holds_nested_values(const arrow::DataType& type) {
  return arrow::is_nested(plain_type(type).id()) && type.id() != Id::RUN_END_ENCODED;
}

std::optional<Field> field_for(const std::string& name, const arrow::DataType& wrapped) {
  const arrow::DataType& type = plain_type(wrapped);
  const Id::type id = type.id();
  if (id == Id::DURATION)
    return Field{name, {Type::Integer, 3 * as<arrow::DurationType>(type).unit()}, false, true};
  if (arrow::is_numeric(id)) return Field{name, element_of(type).meaning()};
  if (id == Id::BOOL) return Field{name, {Type::Boolean}};
  if (id == Id::DATE32 || id == Id::DATE64) return Field{name, {Type::Date}};
  if (id == Id::TIMESTAMP) {
    const bool is_fine = as<arrow::TimestampType>(type).unit() == arrow::TimeUnit::NANO;
    return Field{name, {Type::Timestamp, is_fine ? kNanosecondScale : 0}};
  }
  if (arrow::is_decimal(id)) {
    const auto& decimal = as<arrow::DecimalType>(type);
    if (decimal.precision() > kExactDigits || decimal.scale() < 0 || decimal.scale() > kExactDigits)
      return Field{name, {}, true};
    return Field{name, {decimal.scale() > 0 ? Type::Decimal : Type::Integer, decimal.scale()}};
  }
  const bool is_text = arrow::is_base_binary_like(id) || arrow::is_binary_view_like(id) ||
                       id == Id::FIXED_SIZE_BINARY || id == Id::TIME32 || id == Id::TIME64 || id == Id::NA;
  return is_text ? std::optional(Field{name}) : std::nullopt;
}

Values compact_values_of(const arrow::Array& array, const Field& field, std::string& loss,
                         Allowance& allowance) {
  if (field.meaning.type != Type::Text || array.type_id() != Id::DICTIONARY ||
      as<arrow::DictionaryArray>(array).dictionary()->length() >= array.length())
    return values_of(array, field, loss, allowance);
  const auto& coded = as<arrow::DictionaryArray>(array);
  Values values = values_of(*coded.dictionary(), field, loss, allowance);
  const auto null = static_cast<std::uint32_t>(values.ordinals.size());
  values.ordinals.push_back(std::ssize(values.text));
  values.present.push_back(0);
  // An entry that no row uses must not become one of the column's texts.
  std::vector<std::uint8_t> used(values.present.size());
  values.entries.resize(array.length());
  for (std::int64_t row = 0; row < array.length(); ++row) {
    const auto entry = array.IsValid(row) ? static_cast<std::uint32_t>(coded.GetValueIndex(row)) : null;
    used.at(entry) = values.present.at(entry);
    values.entries[row] = entry;
  }
  values.present = std::move(used);
  return values;
}

Values values_of(const arrow::Array& array, const Field& field, std::string& loss, Allowance& allowance) {
  const arrow::DataType& type = *array.type();
  if (type.id() == Id::EXTENSION)
    return values_of(*as<arrow::ExtensionArray>(array).storage(), field, loss, allowance);
  if (type.id() == Id::DICTIONARY)
    return looked_up(as<arrow::DictionaryArray>(array), field, loss, allowance);

  const std::int64_t rows = array.length();
  Values values{std::vector<std::int64_t>(rows), std::vector<std::uint8_t>(rows, 1)};
  if (array.null_count() > 0) {
    for (std::int64_t row = 0; row < rows; ++row) values.present[row] = array.IsValid(row) ? 1 : 0;
  }
  if (field.meaning.type == Type::Text) {
    for (std::int64_t row = 0; row < rows; ++row) {
      const std::size_t start = values.text.size();
      if (values.present[row] != 0) append_text(array, row, values.text, loss);
      allowance.take(values.text.size() - start);
      values.ordinals[row] = static_cast<std::int64_t>(values.text.size());
    }
  } else if (type.id() == Id::BOOL) {
    for (std::int64_t row = 0; row < rows; ++row)
      values.ordinals[row] = as<arrow::BooleanArray>(array).Value(row) ? 1 : 0;
  } else {
    // A decimal of up to 18 digits lies in the low bytes of a wider one.
    ElementType element = element_of(type);
    element.bytes = std::min(element.bytes, sizeof(std::int64_t));
    read_elements(element, first_value(array), type.byte_width(), values.ordinals, values.present);
    if (field.meaning.is_unsigned) {
      for (std::int64_t& value : values.ordinals) value ^= std::numeric_limits<std::int64_t>::min();
    }
  }
  if (field.meaning.type == Type::Date || field.meaning.type == Type::Timestamp)
    scale_times(type, field, values);
  return values;
}

}  // namespace clscope
