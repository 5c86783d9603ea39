#include "engine/workbench/arguments/value_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/launch/launch_error.h"
#include "engine/text/pieces.h"
#include "engine/text/units.h"
#include "engine/workbench/arguments/struct_text.h"

namespace clscope {
namespace {

constexpr std::array<std::string_view, 5> kAddressing{"none", "clamp_to_edge", "clamp", "repeat",
                                                      "mirrored_repeat"};

// An integer may be an expression. A float may not, since 1/3 would quietly be 0.
ClNumber number_of(std::string_view text, Scalar scalar, ArraySources& sources) {
  const bool is_expression =
      sources.symbols.contains(text) || text.find_first_of("+-*/%(<>", 1) != std::string::npos;
  try {
    return make_array(text, ClType{scalar}, sources).number(0);
  } catch (const LaunchError&) {
    if (is_floating(scalar) || !is_expression) throw;
  }
  const auto value = static_cast<ClNumber>(evaluate_integer(text, sources.symbols));
  return make_array(number_text(Scalar::Long, value), ClType{scalar}, sources).number(0);
}

DataArray value_array(std::string_view text, const std::optional<ClType>& type, ArraySources& sources) {
  if (type && text == "zeros") return allocate_array(*type, 1, sources);
  const bool is_one_number =
      type && !type->raw && text.find_first_of(type->lanes == 1 ? ",:@[{" : ",:@ [({") == std::string::npos &&
      (text.find(' ') == std::string::npos || text.find_first_of("+*/%(<>") != std::string::npos);
  if (is_one_number) {
    DataArray value = allocate_array(*type, 1, sources);
    const ClNumber number = number_of(text, type->scalar, sources);
    for (std::size_t lane = 0; lane < value.numbers(); ++lane) value.set_number(lane, number);
    return value;
  }
  DataArray value = make_array(text, type.value_or(ClType{}), sources);
  if (!type || value.bytes.size() == type->bytes()) return value;
  if (type->raw || value.type != *type) {
    throw LaunchError(
        fmt::format("it takes {} bytes, but '{}' makes {}", type->bytes(), text, value.bytes.size()));
  }
  throw LaunchError(fmt::format("it takes {}, but '{}' makes {}", format_count(value.type.lanes, "number"),
                                text, value.numbers()));
}

}  // namespace

ValueArgument make_value(std::string_view text, const Parameter& parameter, ArraySources& sources) {
  if (parameter.kind == ParameterKind::Untold && text.find(':') == std::string_view::npos)
    throw LaunchError("the driver does not tell its type; give one, as in int:7 or float:2.5");
  return {std::string(value_array(text, parameter.type, sources).bytes.view())};
}

// local:N, or local:group and local:group*N for so many elements to each work-item.
LocalArgument make_local(std::string_view text, const Parameter& parameter, const Symbols& symbols) {
  std::optional<ClType> type = take_type_prefix(text);
  const bool named = take_prefix(text, "local:");
  if (!type) type = take_type_prefix(text);
  const bool for_each_item = text == "group" || take_prefix(text, "group*");
  const Extent count = !named ? Extent() : parse_extent(text == "group" ? "1" : text, "count", symbols);
  if (count.empty() || volume(count) == 0)
    throw LaunchError("local memory takes local:N, or local:group for one element to each work-item");
  return {volume({volume(count), type.value_or(parameter.type.value_or(ClType{})).bytes()}), for_each_item};
}

SamplerArgument make_sampler(std::string_view text) {
  SamplerArgument sampler;
  for (const std::string_view piece : split_at(text, ",|")) {
    const std::string_view word = trimmed(piece);
    if (const auto* mode = std::ranges::find(kAddressing, word); mode != kAddressing.end()) {
      sampler.addressing = static_cast<Addressing>(mode - kAddressing.begin());
    } else if (word == "linear" || word == "nearest") {
      sampler.linear = word == "linear";
    } else if (word == "normalized") {
      sampler.normalized = true;
    } else {
      throw LaunchError(
          fmt::format("a sampler takes nearest or linear; none, clamp_to_edge, clamp, repeat or "
                      "mirrored_repeat; and normalized; not '{}'",
                      word));
    }
  }
  if (sampler.addressing >= Addressing::Repeat && !sampler.normalized) {
    throw LaunchError("a sampler that repeats must also be normalized");
  }
  return sampler;
}

std::string text_of(const ValueArgument& value) {
  std::string text = "bytes:";
  for (const unsigned char byte : value.bytes) text += fmt::format("{:02x}", byte);
  return text;
}

std::string text_of(const LocalArgument& local) {
  return fmt::format("local:uchar:{}{}", local.for_each_item ? "group*" : "", local.bytes);
}

std::string text_of(const SamplerArgument& sampler) {
  return fmt::format("{},{}{}", sampler.linear ? "linear" : "nearest",
                     kAddressing.at(static_cast<std::size_t>(sampler.addressing)),
                     sampler.normalized ? ",normalized" : "");
}

std::string readable_value(const std::string& text, const Parameter& parameter) {
  if (!text.starts_with("bytes:") || !parameter.type ||
      (parameter.type->raw && parameter.type->fields.empty()))
    return text;
  try {
    ArraySources none;
    const DataArray value = value_array(text, parameter.type, none);
    std::string readable = element_json(value, 0);
    if (!value.type.raw)
      std::erase_if(readable, [](char c) { return c == '"' || c == '[' || c == ']' || c == ' '; });
    return value_array(readable, parameter.type, none).bytes == value.bytes ? readable : text;
  } catch (const Error&) {
    return text;
  }
}

ParameterKind kind_of_text(std::string_view text) {
  const std::string_view first = text.substr(0, text.find_first_of(":,"));
  if (image_type_named(first)) return ParameterKind::Image;
  if (first == "linear" || first == "nearest") return ParameterKind::Sampler;
  const bool is_vector = take_type_prefix(text).value_or(ClType{}).lanes > 1;
  if (text.starts_with("local:")) return ParameterKind::Local;
  const bool is_value = text.starts_with("bytes:") ||
                        (text != "null" && text.find_first_of(is_vector ? ":@" : ",:@") == std::string::npos);
  return is_value ? ParameterKind::Value : ParameterKind::Buffer;
}

}  // namespace clscope
