// Keeps what drivers write to file descriptor 1 apart from the program's own results.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

namespace clscope {

// Writes to the standard output that the process started with, captured or not. Throws Error.
void write_standard_output(std::string_view text);

// Writes as much as goes without waiting for the reader, and says how much that was. Throws Error.
std::size_t offer_standard_output(std::string_view text);

// Whether that is a name of standard output, such as /dev/stdout. Opening it could reach the capture.
bool is_standard_output(const std::filesystem::path& file);

// While it lives, all that is written to file descriptor 1 goes to `receive`. One at a time.
class StandardOutputCapture {
 public:
  // `receive` runs on a thread of the capture's, or in drain(), never twice at once.
  explicit StandardOutputCapture(std::function<void(std::string_view)> receive);
  ~StandardOutputCapture();

  // Returns when all that was written so far has been received, the C library's buffer included.
  void drain();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clscope
