// Undoes what mail, chat, web pages and logs do to a report that is pasted into them.
#pragma once

#include <string>
#include <string_view>

namespace clscope {

// Takes off colour codes and whatever stands before each line, such as "> " or a log's time, and gives back
// plain blanks and the gap between a label and its value. Every line keeps its number.
std::string unpasted(std::string_view text);

}  // namespace clscope
