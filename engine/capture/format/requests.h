// What the recorder asks of the clscope process that started the program, for --cache and --use.
//
// Each request is one connection to an abstract socket: its tag and fields, the end of the stream, and then
// the reply's fields. Where no reply comes, the program goes on as it would without clscope.
#pragma once

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <optional>

#include "engine/capture/format/encoding.h"
#include "engine/capture/format/records.h"

namespace clscope::capture {

struct HeaderText {
  std::string name;  // see Header
  std::string text;
  void fields(auto& f) { f(name, text); }
};

// In OpenCL's own numbers.
struct ArgumentInfo {
  std::string name, type;
  std::uint32_t address_space = 0, access = 0;
  std::uint64_t qualifiers = 0;
  void fields(auto& f) { f(name, type, address_space, access, qualifiers); }
};

struct KernelInfo {
  std::string name;
  std::vector<ArgumentInfo> arguments;
  void fields(auto& f) { f(name, arguments); }
};

// Asked before a build from source; and told, with `built`, once one that the cache lacked has succeeded.
struct BuildRequest {
  static constexpr char kTag = 'b';
  struct Reply {
    std::string binary;  // empty where the cache has none
    std::string machine_code, log;
    std::vector<KernelInfo> kernels;
    bool wanted = false;         // the cache would keep it
    std::string marked_options;  // for the driver's own build; see with_build_mark()
    void fields(auto& f) { f(binary, machine_code, log, kernels, wanted, marked_options); }
  };

  std::string library, device;
  std::string driver;  // the platform's name and version, the device's version and the driver's
  std::string source, options, folder;
  std::vector<std::string> environment;  // the program's, which decides its devices and some of its options
  bool built = false;
  std::string log;
  Time duration = 0;
  void fields(auto& f) {
    f(library, device, driver, source, options, folder, environment, built, log, duration);
  }
};

struct UnitText {
  std::string source, options;
  void fields(auto& f) { f(source, options); }
};

// Asked at a kernel's first launch.
struct KernelRequest {
  static constexpr char kTag = 'k';
  struct Reply {
    std::uint32_t replacement = 0;  // from 1; 0 where none fits
    std::string refusal;            // empty where none has this kernel's name
    std::vector<UnitText> units;    // one, unless they are linked
    bool linked = false;
    std::string link_options;
    std::vector<Parameter> parameters;  // with typedefs resolved
    std::vector<std::uint32_t> sizing;  // the arguments that its sizes depend on
    void fields(auto& f) { f(replacement, refusal, units, linked, link_options, parameters, sizing); }
  };

  std::string kernel, device;
  std::uint64_t identity = 0;  // of its build
  UnitText program;            // without a source, where it has none
  std::vector<HeaderText> headers;
  std::vector<record::Argument> arguments;
  void fields(auto& f) { f(kernel, device, identity, program, headers, arguments); }
};

// Asked for each new shape of a replaced kernel's launch.
struct SizesRequest {
  static constexpr char kTag = 's';
  struct Reply {
    std::string refusal;
    Sizes global{}, local{};
    std::vector<std::uint64_t> local_bytes;  // by argument; what its local memory needs at least
    void fields(auto& f) { f(refusal, global, local, local_bytes); }
  };

  std::uint32_t replacement = 0;
  std::uint32_t dimensions = 0;
  Sizes global{}, local{}, offset{};
  std::vector<record::Argument> arguments;
  void fields(auto& f) { f(replacement, dimensions, global, local, offset, arguments); }
};

template <class Message>
std::optional<Message> decoded_message(std::string_view bytes) {
  Message message;
  Decoder decoder(bytes);
  message.fields(decoder);
  if (decoder.failed) return std::nullopt;
  return message;
}

inline sockaddr_un request_address(std::uint64_t capture_identity) {
  sockaddr_un address{AF_UNIX, {}};
  ("clscope-capture-" + std::to_string(capture_identity))
      .copy(address.sun_path + 1, sizeof address.sun_path - 1);
  return address;
}

// Anyone may bind or reach an abstract socket, so each end checks the other's user.
inline bool is_own_user(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

// And ends the stream.
inline bool send_whole(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return shutdown(socket, SHUT_WR) == 0;
}

// Empty after a failure.
inline std::string receive_whole(int socket) {
  std::string bytes;
  for (std::size_t size = 0;;) {
    if (size == bytes.size()) bytes.resize(2 * size + 4096);
    const ssize_t got = recv(socket, bytes.data() + size, bytes.size() - size, 0);
    if (got > 0) size += static_cast<std::size_t>(got);
    if (got > 0 || (got < 0 && errno == EINTR)) continue;
    bytes.resize(got == 0 ? size : 0);
    return bytes;
  }
}

}  // namespace clscope::capture
