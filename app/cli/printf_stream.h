// Passes a kernel's printf to standard output as text, and never blocks while the kernel runs.
#pragma once

#include <string>
#include <string_view>

namespace clscope::cli {

class PrintfStream {
 public:
  // Control characters are spelled out, as \x1b.
  void add(std::string_view text);
  // Writes what goes without waiting, and says whether that was all.
  bool catch_up();
  // Waits for the reader, as long as it takes or only while the reader keeps reading.
  void finish(bool patiently);

 private:
  std::string unfinished_character_;
  std::string waiting_;
  std::size_t written_ = 0;  // of that
};

}  // namespace clscope::cli
