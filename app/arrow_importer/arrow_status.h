// Turns Arrow's failures into exceptions.
#pragma once

#include <arrow/result.h>

#include "engine/import/binary/arrow_messages.h"
#include "engine/job/error.h"

namespace clscope {

inline void check(const arrow::Status& status) {
  if (status.IsOutOfMemory() || status.message().find("MemoryPool bytes_allocated cap") != std::string::npos)
    throw Error(std::string(arrow_messages::kTooLarge));
  if (!status.ok()) throw Error(status.message());
}

template <class T>
T checked(arrow::Result<T> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

}  // namespace clscope
