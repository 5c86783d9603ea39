// Finds what the recorder knows of a driver's object by its handle, and counts the program's references.
#pragma once

#include <memory>
#include <unordered_map>

#include "app/recorder/call.h"

namespace clscope::recorder {

// Every member takes state_mutex but those that say otherwise.
template <class T>
class Objects {
 public:
  static Objects& all() {
    static auto* const objects = new Objects;
    return *objects;
  }

  void add(const void* handle, std::shared_ptr<T> object) {
    const std::scoped_lock lock(state_mutex);
    entries_[handle] = {std::move(object), 1};
  }

  std::shared_ptr<T> find(const void* handle) const {
    const std::scoped_lock lock(state_mutex);
    return find_locked(handle);
  }

  // The caller holds state_mutex.
  const std::shared_ptr<T>& find_locked(const void* handle) const {
    const auto found = entries_.find(handle);
    return found == entries_.end() ? none_ : found->second.object;
  }

  std::vector<std::shared_ptr<T>> list() const {
    const std::scoped_lock lock(state_mutex);
    std::vector<std::shared_ptr<T>> objects;
    objects.reserve(entries_.size());
    for (const auto& entry : entries_) objects.push_back(entry.second.object);
    return objects;
  }

  void retain(const void* handle) {
    const std::scoped_lock lock(state_mutex);
    if (const auto found = entries_.find(handle); found != entries_.end()) ++found->second.references;
  }

  // Gives the object where that was the last reference. Call it before the driver, which may at once give
  // the handle to another thread's new object.
  std::shared_ptr<T> release(const void* handle) {
    const std::scoped_lock lock(state_mutex);
    const auto found = entries_.find(handle);
    if (found == entries_.end() || --found->second.references > 0) return nullptr;
    return std::move(entries_.extract(found).mapped().object);
  }

 private:
  struct Entry {
    std::shared_ptr<T> object;
    std::size_t references = 0;
  };
  std::unordered_map<const void*, Entry> entries_;
  const std::shared_ptr<T> none_;
};

// The handlers of clRetain* and clRelease* where nothing else is to be done.
template <class T>
inline constexpr auto retaining = [](Call& call, auto real, auto handle) {
  Objects<T>::all().retain(handle);
  return call.forward(real, handle);
};
template <class T>
inline constexpr auto releasing = [](Call& call, auto real, auto handle) {
  Objects<T>::all().release(handle);
  return call.forward(real, handle);
};

}  // namespace clscope::recorder
