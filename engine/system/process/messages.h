// Typed messages between clscope's processes, through cereal. Both ends are the same build, so there is no
// version.
//
// A message is a struct with a `kKind`. It, and each struct in it, is described once for both directions:
//   void serialize(auto& archive, Thing& s) { archive(s.name, s.size); }
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <filesystem>
#include <optional>
#include <sstream>

#include "engine/job/error.h"
#include "engine/system/process/message_frame.h"

namespace cereal {

template <class Archive>
void save(Archive& archive, const std::filesystem::path& path) {
  archive(path.native());
}

template <class Archive>
void load(Archive& archive, std::filesystem::path& path) {
  std::string text;
  archive(text);
  path = text;
}

}  // namespace cereal

namespace clscope {

template <class T>
std::string pack(const T& value) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(value);
  return std::move(bytes).str();
}

// Throws Error where the bytes are no whole T.
template <class T>
T unpack(std::string_view bytes) {
  struct View : std::streambuf {
    explicit View(std::string_view bytes) {
      char* first = const_cast<char*>(bytes.data());
      setg(first, first, first + bytes.size());
    }
  } view(bytes);
  std::istream stream(&view);
  T value{};
  try {
    cereal::BinaryInputArchive{stream}(value);
  } catch (const Error&) {
    throw;
  } catch (const std::exception&) {
    throw Error("a message between clscope's processes was cut short or damaged");
  }
  return value;
}

template <class T>
Message encode(const T& value) {
  return {std::string(T::kKind), pack(value)};
}

// Nothing for a message of another kind.
template <class T>
std::optional<T> decode(const Message& message) {
  if (message.kind != T::kKind) return std::nullopt;
  return unpack<T>(message.body);
}

// Throws Error for a message of another kind.
template <class T>
T expect(const Message& message) {
  if (message.kind != T::kKind) throw Error("clscope's programs are of different versions");
  return unpack<T>(message.body);
}

}  // namespace clscope
