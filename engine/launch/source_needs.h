// What a source asks of a device, read without any compiler, and the messages that carry it from the child.
#pragma once

#include <map>
#include <span>

#include "engine/launch/program_outline.h"

namespace clscope {

// What a compiler defines for a device of that version ("OpenCL 1.2") with those extensions and features.
Symbols compiler_macros(std::string_view device_version, std::string_view options, bool has_images,
                        std::span<const std::string> extensions);

struct SourceNeeds {
  std::string stop;   // the text of an #error that was reached
  std::string doubt;  // why some of it could not be read
  Symbols macros;     // its own
  std::vector<KernelOutline> kernels;
  std::vector<std::string> unsized_locals;  // "KERNEL's NAME", which the kernel's local_bytes leaves out
  std::vector<std::string> enabled;         // extensions, by #pragma
  // The types that it names, "half" only where values of it are held; the functions that it calls and does
  // not define; and its images with their access, as "write_only image3d_t".
  std::vector<std::string> words;
  std::map<std::string, std::uint64_t> constants;  // the bytes of each variable in constant memory
};

inline constexpr std::string_view kNeedsTask = "needs";

// The child answers each with a NeedsAnswer.
struct NeedsOrder {
  static constexpr std::string_view kKind = "which needs";
  ProgramSource source;
  Symbols predefined;
};

struct NeedsAnswer {
  static constexpr std::string_view kKind = "needs";
  SourceNeeds needs;
};

void serialize(auto& archive, SourceNeeds& s) {
  archive(s.stop, s.doubt, s.macros, s.kernels, s.unsized_locals, s.enabled, s.words, s.constants);
}
void serialize(auto& archive, NeedsOrder& s) { archive(s.source, s.predefined); }
void serialize(auto& archive, NeedsAnswer& s) { archive(s.needs); }

}  // namespace clscope
