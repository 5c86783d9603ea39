// A capture's values as people read them. Names in them come from the file, so make them printable before
// use.
#pragma once

#include "engine/capture/capture.h"

namespace clscope::capture {

std::string format_time(Time time);   // "41.5 µs"
std::string instant_text(Time time);  // "1.250300 s"

std::string_view kind_name(TransferKind kind);  // "read"
std::string_view kind_name(MemoryKind kind);    // "sub-buffer"
std::string_view kind_name(ProgramKind kind);   // "source"
std::string_view kind_name(BuildStep step);     // "compile"

std::string memory_flags_text(std::uint64_t flags);             // "CL_MEM_READ_ONLY|CL_MEM_COPY_HOST_PTR"
std::string image_text(const ImageShape& image);                // "640x480 CL_RGBA CL_UNORM_INT8"
std::string memory_text(const Capture& capture, Index memory);  // "buffer 3, 4 MiB"
std::string sizes_text(const Sizes& sizes, std::uint32_t dimensions);  // "640x480"; "automatic" for zeros

// "kernel blur, index 2, bytes 4"
std::string arguments_text(const Capture& capture, const Call& call);
// A kernel's argument. `type` may be empty.
std::string value_text(const Capture& capture, const record::Argument& argument, std::string_view type);

std::string frame_text(const Frame& frame);  // "main (blur.c:42)"
// " in main (blur.c:42)", or nothing.
std::string origin_text(const Capture& capture, Id stack);

// "912 calls, 2 builds, 225 launches and 40 transfers"
std::string counts_text(const Capture& capture);
// For each kernel that --use names: how many launches were replaced, and why the others were not.
std::vector<std::string> replacement_lines(const Capture& capture);
// "1.4 s (80 ms of it held up by clscope)"
std::string run_time_text(const Capture& capture);
// "exited with status 0", "was ended by SIGSEGV", "is running"
std::string exit_text(const Capture& capture);
// As a shell would take it.
std::string command_text(const std::vector<std::string>& command);

}  // namespace clscope::capture
