#include "engine/capture/views/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <span>

#include "engine/capture/format/encoding.h"
#include "engine/launch/cl_type.h"
#include "engine/text/ascii.h"
#include "engine/text/units.h"

namespace clscope::capture {
namespace {

std::string name_from(std::uint32_t value, std::uint32_t first,
                      std::initializer_list<std::string_view> names) {
  return value - first < names.size() ? "CL_" + std::string(names.begin()[value - first])
                                      : fmt::format("{:#x}", value);
}

std::string object_text(const Capture& capture, const HandleUse& use) {
  if (use.kind == HandleUse::Kind::Kernel) return capture.kernels[use.index].name;
  if (use.kind == HandleUse::Kind::Device) return capture.devices[use.index].name;
  return std::to_string(use.index + 1);
}

std::string hexadecimal(std::string_view bytes) {
  constexpr std::size_t kShown = 64;
  std::string text = "bytes:";
  for (const char byte : bytes.substr(0, kShown))
    text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return bytes.size() > kShown ? text + "…" : text;
}

std::string numbers_text(const ClType& type, std::string_view bytes) {
  std::vector<std::string> lanes;
  for (std::size_t lane = 0; lane < type.lanes; ++lane)
    lanes.push_back(
        number_text(type.scalar, load_number(type.scalar, bytes.data() + lane * scalar_bytes(type.scalar))));
  return fmt::format("{}", fmt::join(lanes, ", "));
}

std::string bytes_text(std::string_view bytes, std::string_view type) {
  take_prefix(type, "private ");
  take_prefix(type, "const ");
  const std::string name = take_prefix(type, "unsigned")
                               ? "u" + std::string(type.empty() ? "int" : type.substr(1))
                               : std::string(type);
  if (const std::optional<ClType> known = cl_type_named(name); known && known->bytes() == bytes.size())
    return numbers_text(*known, bytes);
  if (type.ends_with('*')) return bytes.find_first_not_of('\0') == bytes.npos ? "null" : hexadecimal(bytes);
  if (bytes.size() != 4 && bytes.size() != 8) return hexadecimal(bytes);
  const bool wide = bytes.size() == 8;
  return fmt::format("{} as an integer, {} as a float",
                     numbers_text({wide ? Scalar::Long : Scalar::Int}, bytes),
                     numbers_text({wide ? Scalar::Double : Scalar::Float}, bytes));
}

std::string sampler_text(std::string_view bytes) {
  std::array<std::uint32_t, 3> settings{};
  bytes.copy(reinterpret_cast<char*>(settings.data()), sizeof settings);
  return fmt::format("{}, {}{}", name_from(settings[2], 0x1140, {"FILTER_NEAREST", "FILTER_LINEAR"}),
                     name_from(settings[1], 0x1130,
                               {"ADDRESS_NONE", "ADDRESS_CLAMP_TO_EDGE", "ADDRESS_CLAMP", "ADDRESS_REPEAT",
                                "ADDRESS_MIRRORED_REPEAT"}),
                     settings[0] != 0 ? ", normalized" : "");
}

}  // namespace

std::string format_time(Time time) { return format_milliseconds(static_cast<double>(time) / 1e6); }
std::string instant_text(Time time) { return fmt::format("{:.6f} s", static_cast<double>(time) / 1e9); }

std::string_view kind_name(TransferKind kind) {
  return std::array{"read", "write", "copy", "fill", "map", "unmap", "snapshot"}.at(
      static_cast<std::size_t>(kind));
}
std::string_view kind_name(MemoryKind kind) {
  return std::array{"buffer", "sub-buffer", "image", "pipe", "svm"}.at(static_cast<std::size_t>(kind));
}
std::string_view kind_name(ProgramKind kind) {
  return std::array{"source", "il", "binary", "built-in", "linked"}.at(static_cast<std::size_t>(kind));
}
std::string_view kind_name(BuildStep step) {
  return std::array{"build", "compile", "link"}.at(static_cast<std::size_t>(step));
}

std::string memory_flags_text(std::uint64_t flags) {
  constexpr std::array kNames{"READ_WRITE",
                              "WRITE_ONLY",
                              "READ_ONLY",
                              "USE_HOST_PTR",
                              "ALLOC_HOST_PTR",
                              "COPY_HOST_PTR",
                              "",
                              "HOST_WRITE_ONLY",
                              "HOST_READ_ONLY",
                              "HOST_NO_ACCESS",
                              "SVM_FINE_GRAIN_BUFFER",
                              "SVM_ATOMICS",
                              "KERNEL_READ_AND_WRITE"};
  if ((flags & 7) == 0) flags |= 1;
  std::vector<std::string> names;
  for (unsigned bit = 0; bit < 64; ++bit) {
    if ((flags >> bit & 1) == 0) continue;
    const bool named = bit < kNames.size() && *kNames[bit] != '\0';
    names.push_back(named ? std::string("CL_MEM_") + kNames[bit]
                          : fmt::format("{:#x}", std::uint64_t{1} << bit));
  }
  return fmt::format("{}", fmt::join(names, "|"));
}

std::string image_text(const ImageShape& image) {
  return fmt::format("{}x{}{} {} {}", image.width, image.height,
                     image.depth * image.layers > 1 ? fmt::format("x{}", image.depth * image.layers) : "",
                     name_from(image.order, 0x10B0, {"R",    "A",     "RG",    "RA",        "RGB",
                                                     "RGBA", "BGRA",  "ARGB",  "INTENSITY", "LUMINANCE",
                                                     "Rx",   "RGx",   "RGBx",  "DEPTH",     "DEPTH_STENCIL",
                                                     "sRGB", "sRGBx", "sRGBA", "sBGRA",     "ABGR"}),
                     name_from(image.channel_type, 0x10D0,
                               {"SNORM_INT8", "SNORM_INT16", "UNORM_INT8", "UNORM_INT16", "UNORM_SHORT_565",
                                "UNORM_SHORT_555", "UNORM_INT_101010", "SIGNED_INT8", "SIGNED_INT16",
                                "SIGNED_INT32", "UNSIGNED_INT8", "UNSIGNED_INT16", "UNSIGNED_INT32",
                                "HALF_FLOAT", "FLOAT", "UNORM_INT24", "UNORM_INT_101010_2"}));
}

std::string memory_text(const Capture& capture, Index memory) {
  if (memory == kNone) return "a buffer that was not recorded";
  const Memory& own = capture.memories[memory];
  std::string text = fmt::format(
      "{} {}, {}", kind_name(own.facts.kind), memory + 1,
      own.facts.kind == MemoryKind::Image ? image_text(own.facts.image) : format_bytes(own.facts.bytes));
  if (own.parent != kNone)
    text += fmt::format(", from byte {} of buffer {}", own.facts.offset, own.parent + 1);
  return text;
}

std::string sizes_text(const Sizes& sizes, std::uint32_t dimensions) {
  if (sizes[0] == 0) return "automatic";
  return fmt::format("{}", fmt::join(std::span(sizes).first(std::min(dimensions, 3U)), "x"));
}

std::string arguments_text(const Capture& capture, const Call& call) {
  std::vector<std::string> parts;
  Decoder values(Capture::details(call).arguments);
  for (const std::string& name : capture.functions[call.function].parameters) {
    const std::uint64_t value = values.next();
    if (values.failed) break;
    const bool is_object = is_one_of(name, {"platform", "device", "context", "queue", "program", "kernel",
                                            "memory", "source", "target", "event", "sampler"});
    const HandleUse* use =
        is_object ? capture.find_handle(capture.threads[call.thread].process, value, call.start) : nullptr;
    if (use != nullptr && name != "event" && name != "context") {
      parts.push_back(fmt::format("{} {}",
                                  use->kind == HandleUse::Kind::Program ? "build"
                                  : name == "memory"                    ? "buffer"
                                                                        : name,
                                  object_text(capture, *use)));
    } else if (is_object || is_one_of(name, {"flags", "query", "type", "addressing", "filter"})) {
      parts.push_back(fmt::format("{} {:#x}", name, value));
    } else {
      parts.push_back(fmt::format("{} {}", name, value));
    }
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string value_text(const Capture& capture, const record::Argument& argument, std::string_view type) {
  switch (argument.kind) {
    case ArgumentKind::Bytes:
      return bytes_text(argument.bytes, type);
    case ArgumentKind::NoValue:
      if (type.find("global") != type.npos || type.find("constant") != type.npos) return "null";
      return fmt::format("{} of local memory{}", format_bytes(argument.number),
                         type.empty() && argument.number == 8 ? ", or null" : "");
    case ArgumentKind::Memory:
      return memory_text(capture, capture.find_memory(argument.memory)) +
             (argument.number == 0 ? "" : fmt::format(", from byte {}", argument.number));
    case ArgumentKind::Sampler:
      return sampler_text(argument.bytes);
    case ArgumentKind::Pointer:
      return "a pointer into the program's own memory";
    case ArgumentKind::Unset:
      break;
  }
  return "set through an extension";
}

std::string frame_text(const Frame& frame) {
  const std::string place =
      !frame.place.empty()
          ? frame.place
          : fmt::format("{}+{:#x}", std::filesystem::path(frame.module).filename().string(), frame.offset);
  return frame.function.empty() ? place : fmt::format("{} ({})", frame.function, place);
}

std::string origin_text(const Capture& capture, Id stack) {
  const std::vector<Frame>& frames = capture.stack(stack);
  return frames.empty() ? "" : " in " + frame_text(frames.front());
}

std::string counts_text(const Capture& capture) {
  return fmt::format("{}, {}, {} launch{} and {}", format_count(capture.calls.size(), "call"),
                     format_count(capture.builds.size(), "build"), format_count(capture.launches.size()),
                     capture.launches.size() == 1 ? "" : "es",
                     format_count(capture.transfers.size(), "transfer"));
}

std::vector<std::string> replacement_lines(const Capture& capture) {
  std::map<std::string_view, std::map<std::string_view, std::uint64_t>> by_kernel;
  for (const auto& [launch, refusal] : capture.replacements)
    ++by_kernel[capture.kernel(capture.launches[launch]).name][refusal];
  std::vector<std::string> lines;
  for (auto& [kernel, counts] : by_kernel) {
    std::uint64_t all = 0;
    for (const auto& entry : counts) all += entry.second;
    std::string& line =
        lines.emplace_back(fmt::format("Replaced {} of {} launch{} of {}.", format_count(counts[""]),
                                       format_count(all), all == 1 ? "" : "es", kernel));
    for (const auto& [refusal, count] : counts) {
      if (!refusal.empty()) line += fmt::format(" {} kept the original: {}.", format_count(count), refusal);
    }
  }
  if (lines.empty() && capture.replaces_kernels)
    lines.emplace_back("Replaced no launch: the program launched no kernel of that name.");
  return lines;
}

std::string run_time_text(const Capture& capture) {
  Time own = 0;
  for (const Thread& thread : capture.threads) {
    Time sum = 0;
    for (const Span& span : thread.overhead) sum = std::min(sum + span.length(), capture.end);
    own = std::max(own, sum);
  }
  return format_time(capture.end) + (100 * static_cast<double>(own) < static_cast<double>(capture.end)
                                         ? ""
                                         : fmt::format(" ({} of it held up by clscope)", format_time(own)));
}

std::string exit_text(const Capture& capture) {
  if (!capture.exit) return capture.live ? "is running" : "outlived its recording";
  if (capture.exit->signal == 0) return fmt::format("exited with status {}", capture.exit->status);
  const char* name = sigabbrev_np(capture.exit->signal);
  return name == nullptr ? fmt::format("was ended by signal {}", capture.exit->signal)
                         : fmt::format("was ended by SIG{}", name);
}

std::string command_text(const std::vector<std::string>& command) {
  std::string text;
  for (const std::string& word : command) {
    const bool plain = !word.empty() && std::ranges::all_of(word, [](char letter) {
      return is_letter(letter) || is_digit(letter) ||
             std::string_view("_-+=.,:/@%").find(letter) != std::string_view::npos;
    });
    text += text.empty() ? "" : " ";
    text += plain ? "" : "'";
    for (const char letter : word) text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    text += plain ? "" : "'";
  }
  return text;
}

}  // namespace clscope::capture
