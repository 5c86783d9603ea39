// A fault in a query, with the place in its text.
#pragma once

#include <string>
#include <string_view>

#include "engine/job/error.h"

namespace clscope {

class SqlError : public Error {
 public:
  static constexpr std::size_t kNowhere = std::string::npos;

  SqlError(const std::string& message, std::size_t offset) : Error(message), offset_(offset) {}

  // Bytes from the start of the SQL, or kNowhere.
  std::size_t offset() const { return offset_; }

  // The message, then the line of `sql` that holds the fault with a caret under it.
  std::string with_caret(std::string_view sql) const;

 private:
  std::size_t offset_;
};

// The query names a table, or a file, that the engine was not given.
class MissingTable : public SqlError {
 public:
  using SqlError::SqlError;
};

// The query may well be valid SQL, but it is more than a device can answer.
class Unsupported : public SqlError {
 public:
  using SqlError::SqlError;
};

}  // namespace clscope
