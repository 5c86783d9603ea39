// Any bytes as a capture, and as the records of a chunk: it is refused with an Error, or all that shows it
// works.
#include <sys/mman.h>

#include "engine/capture/findings/findings.h"
#include "engine/capture/replay/recording_of.h"
#include "engine/capture/views/chrome_trace.h"
#include "engine/capture/views/kernel_totals.h"
#include "engine/capture/views/sheets.h"
#include "engine/capture/views/wording.h"
#include "engine/system/files/file_replacement.h"

namespace {

using namespace clscope;
using namespace clscope::capture;

// A fuzzer cannot guess a chunk's check, so it would never get as far as the records on its own.
std::string as_records(std::string_view bytes) {
  FileHeader header{.state = State::Stopped, .ended = 1000, .exit_status = 139, .exit_signal = 11};
  kFileMagic.copy(header.magic.data(), header.magic.size());
  std::string file(reinterpret_cast<const char*>(&header), sizeof header);
  file.resize(kHeaderBytes);
  ChunkHeader chunk{
      .process = 1, .capacity = bytes.size(), .used = bytes.size(), .open_function = bytes.size() % 2};
  chunk.check = chunk.own_check();
  return file.append(reinterpret_cast<const char*>(&chunk), sizeof chunk).append(bytes);
}

void show(const Capture& capture) {
  find_findings(capture);
  kernel_totals(capture);
  replacement_lines(capture);
  write_chrome_trace(capture, "/dev/null");
  for (const std::string_view name : kSheetNames) {
    const Sheet sheet = sheet_of(capture, name);
    for (std::size_t column = 0; column < sheet.columns.size(); ++column) {
      for (const Index row : sheet_rows(sheet, {1, capture.end}, column, true)) {
        if (sheet.columns[column].text) sheet.columns[column].text(row);
      }
    }
  }
  for (const capture::Launch& launch : capture.launches) {
    capture.awaited_calls(capture.calls[launch.call]);
    for (const record::Argument& argument : Capture::arguments(launch).values)
      value_text(capture, argument, "");
  }
  if (!capture.launches.empty()) recording_of(capture, 0, capture.launches.size());
}

void check(std::string_view bytes) try {
  const Descriptor file(memfd_create("capture", 0));
  write_all(file, bytes);
  show(*read_capture("/proc/self/fd/" + std::to_string(file.number())));
} catch (const Error&) {
  return;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  check(bytes.starts_with(kFileMagic) ? std::string(bytes) : as_records(bytes));
  return 0;
}
