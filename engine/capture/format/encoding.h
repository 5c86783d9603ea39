// Records as bytes, in both directions from one list of fields. Integers are LEB128, signed ones zigzagged;
// a text or a list is its length and then its items.
//
// The recorder writes these inside every call of the user's program, which rules out a stream library.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "engine/capture/format/layout.h"

namespace clscope::capture {

inline constexpr std::size_t kLongestNumber = 10;

// Passes each field to number(), text() or length() of the derived class.
template <class Derived>
class FieldWalk {
 public:
  template <class... T>
  [[gnu::always_inline]] void operator()(T&... fields) {
    (walk(fields), ...);
  }

 private:
  template <class T>
  [[gnu::always_inline]] void walk(T& field) {
    auto& self = static_cast<Derived&>(*this);
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      self.number(field);
    } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>) {
      self.text(field);
    } else if constexpr (std::is_same_v<T, Digest>) {
      (*this)(field.low, field.high);
    } else if constexpr (requires { field.fields(self); }) {
      field.fields(self);
    } else if constexpr (requires { field.resize(0); }) {
      self.list(field);
    } else {
      for (auto& item : field) walk(item);
    }
  }
};

// An upper bound of the encoded size.
struct Sizer : FieldWalk<Sizer> {
  std::size_t bytes = 0;

  void number(auto /*value*/) { bytes += kLongestNumber; }
  void text(std::string_view text) { bytes += kLongestNumber + text.size(); }
  void list(auto& items) {
    bytes += kLongestNumber;
    for (auto& item : items) (*this)(item);
  }
};

struct Encoder : FieldWalk<Encoder> {
  explicit Encoder(char* start) : at(start) {}
  char* at;

  template <class T>
  [[gnu::always_inline]] void number(T value) {
    auto rest = static_cast<std::uint64_t>(value);
    if constexpr (std::is_signed_v<T>) rest = rest << 1 ^ (value < 0 ? ~std::uint64_t{0} : 0);
    char* out = at;
    for (; rest >= 0x80; rest >>= 7) *out++ = static_cast<char>(rest | 0x80);
    *out++ = static_cast<char>(rest);
    at = out;
  }
  void text(std::string_view text) {
    number(text.size());
    if (!text.empty()) std::memcpy(at, text.data(), text.size());
    at += text.size();
  }
  void list(auto& items) {
    number(items.size());
    for (auto& item : items) (*this)(item);
  }
};

std::string encoded(auto& message) {
  Sizer size;
  message.fields(size);
  std::string bytes(size.bytes, '\0');
  Encoder encoder(bytes.data());
  message.fields(encoder);
  bytes.resize(static_cast<std::size_t>(encoder.at - bytes.data()));
  return bytes;
}

// Past the end, or on a value that its field cannot have, it gives zeros and sets `failed`.
struct Decoder : FieldWalk<Decoder> {
  explicit Decoder(std::string_view bytes) : at(bytes.data()), end(bytes.data() + bytes.size()) {}
  const char* at;
  const char* end;
  bool failed = false;

  [[gnu::always_inline]] std::uint64_t next() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; at != end && shift < 64; shift += 7) {
      const auto byte = static_cast<unsigned char>(*at++);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    return fail();
  }

  // An enum names its last value kLast.
  template <class T>
  [[gnu::always_inline]] void number(T& value) {
    std::uint64_t read = next();
    if constexpr (std::is_signed_v<T>) read = read >> 1 ^ (0 - (read & 1));
    if constexpr (std::is_enum_v<T>) read = read <= static_cast<std::uint64_t>(T::kLast) ? read : fail();
    value = static_cast<T>(read);
  }
  void text(auto& text) {
    const std::size_t size = length();
    text = std::string_view(at, size);
    at += size;
  }
  void list(auto& items) {
    items.clear();
    for (std::size_t left = length(); left > 0 && !failed; --left) (*this)(items.emplace_back());
  }

 private:
  std::size_t length() {
    const std::uint64_t size = next();
    return size <= static_cast<std::uint64_t>(end - at) ? size : fail();
  }
  std::uint64_t fail() {
    failed = true;
    at = end;
    return 0;
  }
};

}  // namespace clscope::capture
