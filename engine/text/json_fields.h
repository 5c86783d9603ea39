// Lets one function describe a stored format for both directions:
//
//   void describe(JsonFields& fields, Step& step) { fields("kernel", step.kernel); }
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <vector>

#include "engine/job/error.h"
#include "engine/text/ascii.h"
#include "engine/text/json.h"

namespace clscope {

// The fields of one object. In reading, a value whose key is missing stays as it is, and one of the wrong
// type throws Error or Json::exception.
class JsonFields {
 public:
  using Describe = std::function<void(JsonFields&)>;

  // `most_entries` limits each list and each map.
  JsonFields(const Json& source, std::size_t most_entries) : source_(&source), most_entries_(most_entries) {}
  explicit JsonFields(OrderedJson& target) : target_(&target) {}

  bool reads() const { return source_ != nullptr; }
  bool has(const char* key) const { return reads() && source_->contains(key); }

  template <class T>
  void operator()(const char* key, T& value) {
    if (!reads()) (*target_)[key] = value;
    if (has(key)) take(key, source_->at(key), value);
  }

  template <class T>
  void operator()(const char* key, std::optional<T>& value) {
    if (has(key) || (!reads() && value)) (*this)(key, value ? *value : value.emplace());
  }

  // Not written while it is zero or empty.
  template <class T>
  void sparse(const char* key, T& value) {
    if (reads() || value != T{}) (*this)(key, value);
  }

  // A value that is stored in another form, sparsely.
  template <class T, class Store, class Load>
  void converted(const char* key, T& value, const Store& store, const Load& load) {
    std::decay_t<decltype(store(value))> stored{};
    if (!reads()) stored = store(value);
    sparse(key, stored);
    if (has(key)) value = load(stored);
  }

  // `names` are in the enumeration's order. An unknown one gives the first.
  template <class Enum>
  void choice(const char* key, Enum& value, std::span<const char* const> names) {
    std::string name = names[static_cast<std::size_t>(value)];
    (*this)(key, name);
    value = static_cast<Enum>((std::ranges::find(names, name) - names.begin()) % names.size());
  }

  void object(const char* key, const Describe& describe) {
    if (!reads() || has(key)) describe_part(reads() ? &source_->at(key) : nullptr, describe, key);
  }

  // Objects for the items from `first` on; reading appends them.
  template <class T, class DescribeItem>
  void list(const char* key, std::vector<T>& items, std::size_t first, const DescribeItem& describe) {
    if (!reads() && first == 0 && items.empty()) (*target_)[key] = OrderedJson::array();
    if (has(key)) {
      for (const Json& entry : entries(key, source_->at(key), Json::value_t::array))
        describe_part(
            &entry, [&](JsonFields& fields) { describe(fields, items.emplace_back()); }, key);
    }
    for (std::size_t index = first; !reads() && index < items.size(); ++index) {
      JsonFields fields((*target_)[key].emplace_back());
      describe(fields, items[index]);
    }
  }

 private:
  void describe_part(const Json* part, const Describe& describe, const char* key) {
    JsonFields fields = part != nullptr
                            ? JsonFields(entries(key, *part, Json::value_t::object), most_entries_)
                            : JsonFields((*target_)[key]);
    describe(fields);
  }

  const Json& entries(const char* key, const Json& json, Json::value_t type) const {
    if (json.type() == type && json.size() <= most_entries_) return json;
    throw Error(fmt::format("its {} are not {} of at most {} entries", key,
                            type == Json::value_t::object ? "an object of names and values," : "a list",
                            most_entries_));
  }

  template <class T>
  void take(const char* /*key*/, const Json& json, T& value) const {
    json.get_to(value);
  }

  // A file that is edited by hand may have 2.5, [64, 64] or a struct where a text is written.
  void take(const char* /*key*/, const Json& json, std::string& text) const {
    text = json.is_string() ? json.get<std::string>() : json.dump();
    if (!json.is_string() && text.find('{') == std::string::npos) text = std::string(trimmed(text, "[]"));
  }

  template <class T, class Order>
  void take(const char* key, const Json& json, std::map<std::string, T, Order>& values) const {
    for (const auto& entry : entries(key, json, Json::value_t::object).items())
      take(key, entry.value(), values[entry.key()]);
  }

  const Json* source_ = nullptr;
  OrderedJson* target_ = nullptr;
  std::size_t most_entries_ = 0;
};

}  // namespace clscope
