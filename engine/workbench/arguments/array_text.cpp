#include "engine/workbench/arguments/array_text.h"

#include <fmt/core.h>

#include <cmath>
#include <random>

#include "engine/launch/launch_error.h"
#include "engine/system/memory/pages.h"
#include "engine/text/pieces.h"
#include "engine/text/units.h"
#include "engine/workbench/arguments/array_file.h"
#include "engine/workbench/arguments/struct_text.h"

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
  fill(array, progress, [&](std::size_t index) -> ClNumber {
    const Scalar scalar = array.scalar(index);
    if (scalar == Scalar::Half) return static_cast<double>(random() >> 53) * 0x1p-11;
    if (scalar == Scalar::Float) return static_cast<double>(random() >> 40) * 0x1p-24;
    return scalar == Scalar::Double ? static_cast<double>(random() >> 11) * 0x1p-53 : random() % 100;
  });
}

// Commas or blanks part the numbers, and brackets may stand around them. A struct's are its bytes.
DataArray listed(std::string_view text, const ClType& type, const ArraySources& sources) {
  if (is_struct_text(text)) return structs_from_json(text, type, sources);
  try {
    std::vector<ClNumber> numbers;
    const std::string_view list = trimmed(text, " \t\r\n[](){},");
    const bool commas = list.find(',') != std::string_view::npos;
    for (const std::string_view piece : split_at(list, commas ? "," : " \t\n")) {
      const std::string_view word = trimmed(piece, " \t\r\n[](){}");
      if (!word.empty() || commas) numbers.push_back(parse_number(type.scalar, word));
    }
    const ClType plain = type.without_fields();
    DataArray array = allocate_array(plain, whole_elements(plain, numbers.size()), sources);
    fill(array, sources.progress, [&](std::size_t index) { return numbers[index]; });
    array.type = type;
    return array;
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    throw LaunchError(error.what());
  }
}

// One number for every lane, or one element for every element.
void fill_constant(DataArray& array, std::string_view value, const ArraySources& sources) {
  DataArray element = allocate_array(array.type, 1, sources);
  if (value.find_first_of(",{ ") == std::string_view::npos) {
    try {
      fill(element, sources.progress,
           [&](std::size_t at) { return parse_number(element.scalar(at), value); });
    } catch (const Error& error) {
      throw LaunchError(error.what());
    }
  } else if (element = listed(value, array.type, sources); element.elements() != 1) {
    throw LaunchError("fill:N:VALUE takes one number or one element as its value");
  }
  for (std::size_t at = 0; at < array.bytes.size(); at += element.bytes.size())
    element.bytes.view().copy(array.bytes.writable() + at, element.bytes.size());
}

void give_shape(DataArray& array, const Extent& shape) {
  array.width = shape.size() > 1 ? shape[0] : 0;
  array.height = shape.size() > 2 ? shape[1] : 0;
}

// `text` is what follows "zeros:" or another such word.
DataArray generated(std::string_view word, std::string_view text, const ClType& type,
                    const ArraySources& sources) {
  const std::string_view count = text.substr(0, text.find(':'));
  const bool has_more = count.size() < text.size();
  const std::string_view more = text.substr(count.size() + (has_more ? 1 : 0));
  const auto seed = has_more && word == "random" ? whole_number(more) : sources.seed;
  const bool has_list = count.find(',') < count.find('(');  // 1,000 is not a shape
  if (count.empty() || has_list || !seed || (word != "random" && has_more != (word == "fill"))) {
    throw LaunchError(fmt::format("write {}:N{}, where N counts elements", word,
                                  word == "random" ? "[:SEED]"
                                  : word == "fill" ? ":VALUE"
                                                   : ""));
  }
  const Extent shape = parse_extent(count, "count", sources.symbols);
  DataArray array = sources.sizes_only
                        ? DataArray{type, SharedBytes::sparse(volume({volume(shape), type.bytes()}))}
                        : allocate_array(type, shape.empty() ? 0 : volume(shape), sources);
  give_shape(array, shape);
  if (sources.sizes_only) return array;
  if (word == "range") fill(array, sources.progress, [](std::size_t index) -> ClNumber { return index; });
  if (word == "random") fill_random(array, *seed, sources.progress);
  if (word == "fill") fill_constant(array, more, sources);
  return array;
}

DataArray from_hex(std::string_view text, const ClType& type) {
  std::string digits(text);
  std::erase(digits, ' ');
  std::string bytes;
  for (std::size_t at = 0; at < digits.size(); at += 2) {
    const auto byte = whole_number(digits.substr(at, 2), 16);
    if (!byte || at + 1 == digits.size())
      throw LaunchError("bytes: takes pairs of hexadecimal digits, such as 0000803f");
    bytes.push_back(static_cast<char>(*byte));
  }
  return array_of_bytes(SharedBytes(bytes), type);
}

// A program may make a buffer of any size, whatever the kernel takes its elements to be.
DataArray from_data(std::string_view key, const ClType& type, const ArraySources& sources) {
  const auto found = sources.data.find(std::string(key));
  if (found == sources.data.end()) throw LaunchError(fmt::format("the launch has no data called {}", key));
  if (found->second.size() > sources.most_bytes) {
    throw Error(fmt::format("its {} exceed the device's limit of {} for one buffer",
                            format_bytes(found->second.size()), format_bytes(sources.most_bytes)));
  }
  return array_of_bytes(found->second, type_that_fits(type, found->second.size()));
}

// Nothing where the text starts with none of the fills' words.
std::optional<DataArray> filled(std::string_view text, const ClType& type, ArraySources& sources) {
  if (take_prefix(text, "@")) return array_from_file(text, type, sources);
  if (take_prefix(text, "column:")) return array_from_column(text, type, sources);
  if (take_prefix(text, "bytes:")) return from_hex(text, type);
  if (take_prefix(text, "data:")) return from_data(text, type, sources);
  const std::string_view word = text.substr(0, text.find(':'));
  if (word == "zeros" || word == "range" || word == "random" || word == "fill")
    return generated(word, text.substr(std::min(word.size() + 1, text.size())), type, sources);
  if (word == text || is_struct_text(text)) return listed(text, type, sources);
  return std::nullopt;
}

}  // namespace

std::optional<ClType> take_type_prefix(std::string_view& text) {
  const std::size_t colon = text.find(':');
  auto type = colon == std::string_view::npos ? std::nullopt : cl_type_named(text.substr(0, colon));
  if (type) text.remove_prefix(colon + 1);
  return type;
}

DataArray make_array(std::string_view text, std::optional<ClType> declared, ArraySources& sources) {
  text = trimmed(text);
  if (auto chosen = take_type_prefix(text)) declared = std::move(chosen);
  if (!declared && text.starts_with("data:")) declared = ClType{};
  if (!declared) throw LaunchError("the size of its elements is unknown; give a type, as in float:zeros:16");
  if (auto array = filled(text, *declared, sources)) return std::move(*array);

  const std::string_view start = text.substr(0, text.find(':'));
  const bool is_shape = start.find('x') != std::string_view::npos || whole_number(start);
  auto array = is_shape ? filled(text.substr(start.size() + 1), *declared, sources) : std::nullopt;
  if (!array) {
    throw LaunchError(fmt::format(
        "'{}' is none of zeros:N, fill:N:VALUE, range:N, random:N, a list, bytes:HEX or @FILE[:COLUMN]",
        text));
  }
  const Extent shape = parse_extent(start, "shape", sources.symbols);
  if (volume(shape) != array->elements()) {
    throw Error(fmt::format("the shape {} takes {} elements of {}, but there are {}", extent_text(shape, "x"),
                            volume(shape), array->type.name(), array->elements()));
  }
  give_shape(*array, shape);
  return std::move(*array);
}

std::optional<std::string_view> file_text_in(std::string_view text) {
  const std::size_t at = text.find('@');
  if (at == std::string_view::npos || at > text.find("column:") || is_struct_text(text)) return std::nullopt;
  return trimmed(text.substr(at + 1));
}

bool reads_column(std::string_view text) { return text.find("column:") < text.find('@'); }

DataArray allocate_array(const ClType& type, std::uint64_t elements, const ArraySources& sources) {
  if (elements == 0) throw Error("it has no elements");
  // There is the input, the output, and for a processor the device's copy.
  const std::uint64_t host_bytes = physical_memory_bytes() / 4;
  const std::uint64_t most_bytes = std::min(sources.most_bytes, host_bytes);
  if (elements > most_bytes / type.bytes()) {
    throw Error(fmt::format("{} of {} exceed the {} limit of {} for one buffer",
                            format_count(elements, "element"), type.name(),
                            most_bytes == host_bytes ? "host's" : "device's", format_bytes(most_bytes)));
  }
  return {type, SharedBytes::zeros(elements * type.bytes())};
}

std::uint64_t whole_elements(const ClType& type, std::uint64_t numbers) {
  if (numbers % type.lanes == 0) return numbers / type.lanes;
  throw Error(
      fmt::format("an element of {} takes {} numbers, but there are {}", type.name(), type.lanes, numbers));
}

}  // namespace clscope
