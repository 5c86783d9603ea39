#include "engine/workbench/arguments/array_text.h"

#include <fmt/core.h>

#include <cmath>
#include <random>

#include "engine/launch/text_pieces.h"
#include "engine/launch/work_sizes.h"
#include "engine/system/pages.h"
#include "engine/text/units.h"
#include "engine/workbench/arguments/array_file.h"

namespace clscope {
namespace {

constexpr std::size_t kNumbersBetweenChecks = 1 << 20;

template <class Next>
void fill(DataArray& array, const Progress& progress, Next next) {
  const std::size_t numbers = array.numbers();
  for (std::size_t index = 0; index < numbers; ++index) {
    if (index % kNumbersBetweenChecks == 0) progress.throw_if_cancelled();
    array.set_number(index, next(index));
  }
}

// Floats from 0 to below 1, integers from 0 to 99. The standard fixes this engine's sequence.
void fill_random(DataArray& array, std::uint64_t seed, const Progress& progress) {
  std::mt19937_64 random(seed);
  const Scalar scalar = array.type.scalar;
  const int digits = scalar == Scalar::Half ? 11 : scalar == Scalar::Float ? 24 : 53;
  const ClNumber step = std::ldexp(1.0L, -digits);
  fill(array, progress, [&](std::size_t) -> ClNumber {
    return is_floating(scalar) ? (random() >> (64 - digits)) * step : random() % 100;
  });
}

DataArray generated(const std::vector<std::string_view>& pieces, ClType type, const ArraySources& sources) {
  const bool random = pieces[0] == "random";
  const auto seed = pieces.size() == 3 && random ? whole_number(pieces[2]) : sources.seed;
  if (pieces.size() < 2 || pieces.size() > (random ? 3U : 2U) || !seed ||
      pieces[1].find(',') != std::string_view::npos) {
    throw LaunchError(
        fmt::format("write {}:N{}, where N counts elements", pieces[0], random ? "[:SEED]" : ""));
  }
  const Extent shape = parse_extent(pieces[1], "count");
  DataArray array = allocate_array(type, shape.empty() ? 0 : volume(shape), sources);
  if (shape.size() > 1) array.width = shape[0];
  if (pieces[0] == "range")
    fill(array, sources.progress, [](std::size_t index) -> ClNumber { return index; });
  if (random) fill_random(array, *seed, sources.progress);
  return array;
}

// Commas or blanks part the numbers, and brackets may stand around them.
DataArray listed(std::string_view text, ClType type, const ArraySources& sources) {
  std::vector<ClNumber> numbers;
  const std::string_view list = without_ends(text, " \t\r\n[](){},");
  const bool commas = list.find(',') != std::string_view::npos;
  for (const std::string_view piece : split_at(list, commas ? "," : " \t\n")) {
    const std::string_view word = without_ends(piece, " \t\r\n[](){}");
    if (!word.empty() || commas) numbers.push_back(parse_number(type.scalar, word));
  }
  DataArray array = allocate_array(type, whole_elements(type, numbers.size()), sources);
  fill(array, sources.progress, [&](std::size_t index) { return numbers[index]; });
  return array;
}

DataArray from_hex(std::string_view text, ClType type) {
  std::string digits(text);
  std::erase(digits, ' ');
  std::string bytes;
  for (std::size_t at = 0; at < digits.size(); at += 2) {
    const auto byte = whole_number(digits.substr(at, 2), 16);
    if (!byte || at + 1 == digits.size())
      throw LaunchError("bytes: takes pairs of hexadecimal digits, such as 0000803f");
    bytes.push_back(static_cast<char>(*byte));
  }
  return array_of_bytes(std::move(bytes), type);
}

DataArray filled(std::string_view text, ClType type, ArraySources& sources) {
  if (take_prefix(text, "@")) return array_from_file(text, type, sources);
  if (take_prefix(text, "column:")) return array_from_column(text, type, sources);
  if (take_prefix(text, "bytes:")) return from_hex(text, type);
  const std::vector<std::string_view> pieces = split_at(text, ":");
  if (pieces[0] == "zeros" || pieces[0] == "range" || pieces[0] == "random")
    return generated(pieces, type, sources);
  if (pieces.size() > 1) {
    throw LaunchError(
        fmt::format("'{}' is none of zeros:N, range:N, random:N, a list, bytes:HEX or @FILE[:COLUMN]", text));
  }
  try {
    return listed(text, type, sources);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    throw LaunchError(error.what());
  }
}

Extent take_shape_prefix(std::string_view& text) {
  const std::size_t colon = text.find_first_not_of("0123456789x");
  if (colon == std::string_view::npos || text[colon] != ':' || text.find('x') > colon) return {};
  Extent shape = parse_extent(text.substr(0, colon), "shape");
  text.remove_prefix(colon + 1);
  return shape;
}

}  // namespace

std::optional<ClType> take_type_prefix(std::string_view& text) {
  const std::size_t colon = text.find(':');
  const auto type = colon == std::string_view::npos ? std::nullopt : cl_type_named(text.substr(0, colon));
  if (type) text.remove_prefix(colon + 1);
  return type;
}

DataArray make_array(std::string_view text, std::optional<ClType> declared, ArraySources& sources) {
  text = without_ends(text);
  if (const auto chosen = take_type_prefix(text)) declared = chosen;
  if (!declared) throw LaunchError("the size of its elements is unknown; give a type, as in float:zeros:16");
  const Extent shape = take_shape_prefix(text);
  DataArray array = filled(text, *declared, sources);
  if (shape.empty()) return array;
  if (volume(shape) != array.elements()) {
    throw Error(fmt::format("the shape {} takes {} elements of {}, but there are {}", extent_text(shape, "x"),
                            volume(shape), array.type.name(), array.elements()));
  }
  array.width = shape[0];
  return array;
}

DataArray allocate_array(ClType type, std::uint64_t elements, const ArraySources& sources) {
  if (elements == 0) throw Error("it has no elements");
  // This process and the child each hold the data and its message.
  const std::uint64_t host_bytes = physical_memory_bytes() / 4;
  const std::uint64_t most_bytes = std::min(sources.most_bytes, host_bytes);
  if (elements > most_bytes / type.bytes()) {
    throw Error(fmt::format("{} of {} exceed the {} limit of {} for one buffer",
                            format_count(elements, "element"), type.name(),
                            most_bytes == host_bytes ? "host's" : "device's", format_bytes(most_bytes)));
  }
  return {type, std::string(elements * type.bytes(), '\0')};
}

std::uint64_t whole_elements(ClType type, std::uint64_t numbers) {
  if (numbers % type.lanes == 0) return numbers / type.lanes;
  throw Error(
      fmt::format("an element of {} takes {} numbers, but there are {}", type.name(), type.lanes, numbers));
}

}  // namespace clscope
