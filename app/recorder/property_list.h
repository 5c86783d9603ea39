// A copy of one of OpenCL's lists of names and values, which end in 0.
#pragma once

#include <vector>

#include "app/recorder/call.h"

namespace clscope::recorder {

template <class T>
class PropertyList {
 public:
  explicit PropertyList(const T* list = nullptr) {
    if (list == nullptr) return;
    for (; *list != 0; list += 2) items_.insert(items_.end(), list, list + 2);
    items_.push_back(0);
  }

  const T* data() const { return items_.data(); }

  // 0 where it is not listed.
  T value(T name) const {
    for (std::size_t index = 0; index + 1 < items_.size(); index += 2) {
      if (items_[index] == name) return items_[index + 1];
    }
    return 0;
  }

  PropertyList with(T name, T value) const {
    PropertyList changed = *this;
    std::size_t index = 0;
    while (index + 1 < items_.size() && items_[index] != name) index += 2;
    changed.items_.resize(std::max(items_.size(), index + 3));
    changed.items_[index] = name;
    changed.items_[index + 1] = value;
    return changed;
  }

  // As the answer to the program's query.
  cl_int give(Call& call, std::size_t room, void* value, std::size_t* needed) const {
    return call.forward(answer, items_.data(), items_.size() * sizeof(T), room, value, needed);
  }

 private:
  std::vector<T> items_;
};

}  // namespace clscope::recorder
