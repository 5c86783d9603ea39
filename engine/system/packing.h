// Turns values into the body of a Message and back. Both ends are the same build, so there is no version.
//
// It knows trivially copyable types, strings, paths, vectors, optionals, pairs, and any struct for which
//   auto fields(Thing& thing) { return std::tie(thing.name, thing.size); }
// is declared in the struct's namespace.
#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/job/error.h"

namespace clscope {
namespace packing {

struct Writer {
  static constexpr bool kReads = false;
  std::string bytes;
  void copy(void* value, std::size_t size) { bytes.append(static_cast<const char*>(value), size); }
  void expect(std::uint64_t) const {}
};

struct Reader {
  static constexpr bool kReads = true;
  std::string_view bytes;
  void copy(void* value, std::size_t size) {
    expect(size);
    if (size > 0) std::memcpy(value, bytes.data(), size);
    bytes.remove_prefix(size);
  }
  void expect(std::uint64_t size) const {
    if (size > bytes.size()) throw Error("a message between clscope's processes was cut short");
  }
};

// One walk serves both directions; a Writer changes nothing.
template <class Archive, class T>
void walk(Archive& archive, T& value) {
  if constexpr (requires { fields(value); }) {
    std::apply([&](auto&... field) { (walk(archive, field), ...); }, fields(value));
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    archive.copy(&value, sizeof value);
  } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
    std::string text = value.native();
    walk(archive, text);
    if constexpr (Archive::kReads) value = text;
  } else if constexpr (requires { value.has_value(); }) {
    bool present = value.has_value();
    walk(archive, present);
    if (present) walk(archive, Archive::kReads ? value.emplace() : *value);
  } else if constexpr (requires { value.second; }) {
    walk(archive, value.first);
    walk(archive, value.second);
  } else {
    std::uint64_t size = value.size();
    walk(archive, size);
    archive.expect(size);
    if constexpr (Archive::kReads) value.resize(size);
    if constexpr (std::is_arithmetic_v<typename T::value_type>) {
      archive.copy(value.data(), size * sizeof(typename T::value_type));
    } else {
      for (auto& element : value) walk(archive, element);
    }
  }
}

}  // namespace packing

template <class T>
std::string pack(const T& value) {
  packing::Writer writer;
  packing::walk(writer, const_cast<T&>(value));
  return std::move(writer.bytes);
}

template <class T>
T unpack(std::string_view bytes) {
  packing::Reader reader{bytes};
  T value{};
  packing::walk(reader, value);
  return value;
}

}  // namespace clscope
