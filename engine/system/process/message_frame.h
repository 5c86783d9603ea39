// How a Message travels between parent and child: this header, then the kind, then the body.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clscope {

// What parent and child send each other. The body is any bytes; see messages.h.
struct Message {
  std::string kind;
  std::string body;
};

// The child's descriptor of the socket to its parent.
inline constexpr int kLinkDescriptor = 3;

// The kind of the message that carries a task's exception.
inline constexpr std::string_view kFailureKind = "!failure";

struct FrameHeader {
  // Tells a frame from what a child with corrupted memory might write.
  static constexpr std::uint32_t kMagic = 0x434c5331;
  static constexpr std::uint32_t kLongestKind = 256;

  std::uint32_t magic = kMagic;
  std::uint32_t kind_bytes = 0;
  std::uint64_t body_bytes = 0;

  bool valid() const { return magic == kMagic && kind_bytes <= kLongestKind; }
};

// All of a frame but its body.
inline std::string frame_start(std::string_view kind, std::size_t body_bytes) {
  const FrameHeader header{.kind_bytes = static_cast<std::uint32_t>(kind.size()), .body_bytes = body_bytes};
  return std::string(reinterpret_cast<const char*>(&header), sizeof header).append(kind);
}

}  // namespace clscope
