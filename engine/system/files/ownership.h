// Whether files can be trusted to come from this user.
#pragma once

#include <filesystem>

namespace clscope {

// Of the file itself, not of a link's target. False where it does not exist.
bool belongs_to_user(const std::filesystem::path& path);

// Takes away all that others may do in a folder of this user's. Throws Error where it is another's.
void close_to_others(const std::filesystem::path& folder);

}  // namespace clscope
