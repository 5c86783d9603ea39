// Small facts about drivers and devices that are kept from one run to the next, in the cache folder.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clscope {

// Each note is one line of text under a topic and a key. Any note may be lost, so nothing here fails; a
// note that a newer clscope wrote reads as absent.
std::optional<std::string> read_note(std::string_view topic, std::string_view key);
void write_note(std::string_view topic, std::string_view key, std::string_view text);
void erase_note(std::string_view topic, std::string_view key);

}  // namespace clscope
