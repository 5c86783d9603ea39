#include "app/cli/printf_stream.h"

#include <thread>
#include <utility>

#include "app/cli/terminal.h"
#include "engine/job/stopwatch.h"
#include "engine/system/process/standard_output.h"
#include "engine/text/utf8.h"

namespace clscope::cli {

void PrintfStream::add(std::string_view text) {
  constexpr std::size_t kLongestCharacter = 4;
  const std::string whole = std::exchange(unfinished_character_, {}).append(text);
  // The next piece may hold the rest of the last character.
  std::size_t end = whole.size();
  while (end > 0 && whole.size() - end < kLongestCharacter && continues_character(whole[end - 1])) --end;
  end = end > 0 && (whole[end - 1] & 0x80) != 0 ? end - 1 : whole.size();
  unfinished_character_ = whole.substr(end);
  waiting_ += printable(std::string_view(whole).substr(0, end));
  catch_up();
}

bool PrintfStream::catch_up() {
  if (waiting_.empty()) return true;
  clear_progress();
  written_ += offer_standard_output(std::string_view(waiting_).substr(written_));
  if (written_ < waiting_.size()) return false;
  waiting_.clear();
  written_ = 0;
  return true;
}

void PrintfStream::finish(bool patiently) {
  constexpr double kMostMilliseconds = 1000;
  waiting_ += printable(std::exchange(unfinished_character_, {}));
  if (patiently) print(std::exchange(waiting_, {}).substr(std::exchange(written_, 0)));
  for (const Stopwatch clock; !catch_up() && clock.milliseconds() < kMostMilliseconds;)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace clscope::cli
