#include "engine/devices/report/json_tree.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "engine/job/error.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

using Json = nlohmann::json;
using Kind = JsonNode::Kind;

class TreeBuilder final : public Json::json_sax_t {
 public:
  JsonNode take() { return std::move(open_.front().children.at(0)); }

  bool null() override { return leaf(Kind::Null, ""); }
  bool boolean(bool value) override { return leaf(Kind::Bool, value ? "true" : "false"); }
  bool number_integer(std::int64_t value) override { return leaf(Kind::Number, std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) override { return leaf(Kind::Number, std::to_string(value)); }
  bool number_float(double value, const std::string& /*in the locale's form*/) override {
    return leaf(Kind::Number, Json(value).dump());
  }
  bool string(std::string& value) override { return leaf(Kind::String, std::move(value)); }
  bool binary(Json::binary_t& /*value*/) override { return false; }
  bool key(std::string& name) override {
    key_ = std::move(name);
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return open(Kind::Object); }
  bool start_array(std::size_t /*size*/) override { return open(Kind::Array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Json::exception& error) override {
    const std::string_view message = error.what();
    throw Error("its JSON has a " + printable_line(message.substr(message.find(']') + 2, 200)));
  }

 private:
  bool leaf(Kind kind, std::string text) {
    open_.back().children.push_back({kind, std::move(text), std::exchange(key_, {})});
    return true;
  }
  bool open(Kind kind) {
    constexpr std::size_t kDeepest = 32;
    if (open_.size() > kDeepest) throw Error("its JSON is nested too deeply");
    open_.push_back({kind, "", std::exchange(key_, {})});
    return true;
  }
  bool close() {
    JsonNode done = std::move(open_.back());
    open_.pop_back();
    open_.back().children.push_back(std::move(done));
    return true;
  }

  std::vector<JsonNode> open_{1};
  std::string key_;
};

std::string json_string(const std::string& text) { return Json(valid_utf8(text)).dump(); }

void write(const JsonNode& node, const std::string& indent, std::string& text) {
  if (node.kind < Kind::Array) {
    if (node.kind == Kind::Null) text += "null";
    text += node.kind == Kind::String ? json_string(node.text) : node.text;
    return;
  }
  const bool object = node.kind == Kind::Object;
  const bool one_line = std::ranges::all_of(
      node.children, [&](const JsonNode& child) { return !object && child.kind == Kind::Number; });
  text += object ? '{' : '[';
  for (const JsonNode& child : node.children) {
    if (&child != node.children.data()) text += one_line ? ", " : ",";
    if (!one_line) text.append("\n  ").append(indent);
    if (object) text.append(json_string(child.key)).append(": ");
    write(child, indent + "  ", text);
  }
  if (!one_line) text.append("\n").append(indent);
  text += object ? '}' : ']';
}

}  // namespace

const JsonNode& JsonNode::operator[](std::string_view wanted) const {
  static const JsonNode missing;
  const auto found = std::ranges::find(children, wanted, &JsonNode::key);
  return found == children.end() ? missing : *found;
}

JsonNode& JsonNode::add(std::string_view child_key, JsonNode child) {
  child.key = child_key;
  return children.emplace_back(std::move(child));
}

JsonNode parse_json(std::string_view text) {
  TreeBuilder builder;
  Json::sax_parse(text.begin(), text.end(), &builder, Json::input_format_t::json, false);
  return builder.take();
}

std::string json_text(const JsonNode& node) {
  std::string text;
  write(node, "", text);
  return text + "\n";
}

}  // namespace clscope
