#include "engine/workbench/arguments/struct_text.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "engine/launch/launch_error.h"
#include "engine/text/json.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

Json parse_structs(std::string_view text) {
  try {
    require_shallow_json(text);
    return parse_json(text);
  } catch (const Error& error) {
    throw LaunchError(error.what());
  }
}

[[noreturn]] void refuse_field(const std::string& pointer, const ClType& type) {
  constexpr std::size_t kMostNamed = 24;
  std::string names;
  for (std::size_t lane = 0; lane < std::min(type.fields.size(), kMostNamed); ++lane)
    names += (lane == 0 ? "" : ", ") + type.fields[lane].name.substr(1);
  throw LaunchError(fmt::format("the struct has no field {}; it has {}{}", pointer.substr(1), names,
                                type.fields.size() > kMostNamed ? " and more" : ""));
}

void set_fields(DataArray& array, std::size_t element, const std::string& pointer, const Json& value) {
  if (value.is_structured()) {
    for (const auto& [key, inner] : value.items()) set_fields(array, element, pointer + "/" + key, inner);
    return;
  }
  const std::string text = value.is_string()    ? value.get<std::string>()
                           : value.is_boolean() ? std::to_string(static_cast<int>(value.get<bool>()))
                                                : value.dump();
  bool known = false;
  for (std::size_t lane = 0; lane < array.type.lanes; ++lane) {
    const StructField& field = array.type.fields[lane];
    if (!field.pointer.starts_with(pointer) ||
        (field.pointer.size() > pointer.size() && field.pointer[pointer.size()] != '/'))
      continue;
    known = true;
    try {
      array.set_number(element * array.type.lanes + lane, parse_number(field.scalar, text));
    } catch (const Error& error) {
      throw LaunchError(fmt::format("field {}: {}", field.name.substr(1), error.what()));
    }
  }
  if (!known) refuse_field(pointer, array.type);
}

}  // namespace

bool is_struct_text(std::string_view text) {
  text = trimmed(text, " \t\r\n[");
  return take_prefix(text, "{") && trimmed(text).find_first_of("\"}") == 0;
}

DataArray structs_from_json(std::string_view text, const ClType& type, const ArraySources& sources) {
  if (type.fields.empty()) {
    throw LaunchError(type.raw
                          ? "the fields of this type are not known; give its bytes, or a type such as int:"
                          : type.name() + " is not a struct");
  }
  Json structs = parse_structs(text);
  if (!structs.is_array()) structs = Json::array({std::move(structs)});
  DataArray array = allocate_array(type, structs.size(), sources);
  for (std::size_t element = 0; element < structs.size(); ++element) {
    if (!structs[element].is_object()) throw LaunchError(R"(each struct is an object, such as {"id": 7})");
    set_fields(array, element, "", structs[element]);
  }
  return array;
}

std::string element_json(const DataArray& array, std::size_t element) {
  return element_json(array.type, [&](std::size_t lane) {
    const std::string text = array.text(element * array.type.lanes + lane);
    return text.back() > '9' ? '"' + text + '"' : text;
  });
}

std::string element_json(const ClType& type, const std::function<std::string(std::size_t lane)>& number) {
  if (type.fields.empty()) {
    std::string list = number(0);
    for (std::size_t lane = 1; lane < type.lanes; ++lane) list += ", " + number(lane);
    return type.lanes == 1 ? list : "[" + list + "]";
  }
  std::string json;
  std::vector<std::string_view> open;  // the keys that lead to the last number
  const auto close_down_to = [&](std::size_t depth) {
    for (; open.size() > depth; open.pop_back()) json += is_digit(open.back()[0]) ? ']' : '}';
  };
  for (std::size_t lane = 0; lane < type.lanes; ++lane) {
    const std::vector<std::string_view> keys =
        split_at(std::string_view(type.fields[lane].pointer).substr(1), "/");
    const std::size_t shared = std::ranges::mismatch(open, keys).in1 - open.begin();
    close_down_to(shared + 1);
    for (std::size_t depth = shared; depth < keys.size(); ++depth) {
      const bool is_index = is_digit(keys[depth][0]);
      json += lane > 0 && depth == shared ? ", " : is_index ? "[" : "{";
      if (!is_index) json.append("\"").append(keys[depth]).append("\": ");
    }
    json += number(lane);
    open = keys;
  }
  close_down_to(0);
  return json;
}

}  // namespace clscope
