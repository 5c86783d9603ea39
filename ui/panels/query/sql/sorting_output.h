// Which of a query's outputs its ORDER BY starts with.
#pragma once

#include <optional>
#include <string>

namespace clscope {

// The output's place from 0, whether it is named by position, by alias or by its expression. Throws SqlError.
std::optional<std::size_t> sorting_output(const std::string& sql);

}  // namespace clscope
