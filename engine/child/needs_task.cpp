#include "engine/child/needs_task.h"

#include <algorithm>

#include "engine/child/source/declarations.h"
#include "engine/child/source/image_uses.h"
#include "engine/child/source/preprocessor.h"
#include "engine/launch/kernel_messages.h"
#include "engine/launch/source_needs.h"
#include "engine/system/process/messages.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

bool is_half(const Variable& variable) {
  return variable.element && !variable.element->raw && variable.element->scalar == Scalar::Half;
}

Parameter parameter_of(const Variable& variable) {
  Parameter parameter{
      .name = std::string(variable.name), .kind = ParameterKind::Value, .type = variable.element};
  if (const auto image = image_type_named(variable.opaque)) {
    parameter.kind = ParameterKind::Image;
    parameter.image_type = *image;
    parameter.writable = variable.is("write_only") || variable.is("read_write");
  } else if (variable.opaque == "sampler_t") {
    parameter.kind = ParameterKind::Sampler;
  } else if (variable.is("local")) {
    parameter.kind = ParameterKind::Local;
  } else if (variable.is("global") || variable.is("constant")) {
    parameter.kind = ParameterKind::Buffer;
    parameter.constant = variable.is("constant");
    parameter.writable = !parameter.constant && !variable.is("const");
  }
  parameter.declared_type = variable.element ? variable.element->name() : std::string(variable.opaque);
  return parameter;
}

class NeedsReader {
 public:
  explicit NeedsReader(const ExpandedSource& source) {
    drop_attributes(tokens_of(source.attributed));
    for (std::size_t at = 0, start = 0; at < tokens_.size(); at = closing_bracket(tokens_, at) + 1) {
      const bool is_body = tokens_[at] == "{" && at > 0 && tokens_[at - 1] == ")";
      if (is_body) read_function(start, at);
      if (tokens_[at] == ";") note(declarations_.read(between(start, at)));
      if (is_body || tokens_[at] == ";") start = closing_bracket(tokens_, at) + 1;
    }
    note_words();
    const ImageUses images(tokens_);
    for (KernelOutline& kernel : needs.kernels) {
      for (std::size_t position = 0; position < kernel.parameters.size(); ++position) {
        if (kernel.parameters[position].kind == ParameterKind::Image)
          kernel.parameters[position].pixels = images.of(kernel.name, position);
      }
    }
    needs.words.assign(words_.begin(), words_.end());
  }

  SourceNeeds needs;

 private:
  SourceTokens between(std::size_t first, std::size_t end) const {
    return SourceTokens(tokens_).subspan(first, end - first);
  }

  void drop_attributes(const std::vector<std::string_view>& all) {
    for (std::size_t at = 0; at < all.size(); ++at) {
      if (all[at] != "__attribute__" && all[at] != "__attribute") {
        tokens_.push_back(all[at]);
        continue;
      }
      const std::size_t end = closing_bracket(all, at + 1);
      for (; at + 1 < end; ++at) {
        if (all[at] == "packed" || all[at] == "__packed__") tokens_.push_back(kPackedMark);
        if (all[at] == "reqd_work_group_size" && all[at + 1] == "(")
          required_groups_[tokens_.size()].assign(&all[at + 1] + 1,
                                                  all.data() + closing_bracket(all, at + 1));
      }
      at = end;
    }
  }

  void note(const std::vector<Variable>& variables) {
    for (const Variable& variable : variables) {
      if (variable.is("constant") && !variable.pointer && variable.bytes())
        needs.constants[std::string(variable.name)] = variable.bytes().value_or(0);
      if (is_half(variable) && !variable.pointer) words_.insert("half");
      for (const std::string access : {"write_only", "read_write"}) {
        if (variable.is(access)) words_.insert(access + " " + std::string(variable.opaque));
      }
    }
  }

  void read_function(std::size_t start, std::size_t body) {
    std::size_t open = start;
    while (open < body && closing_bracket(tokens_, open) != body - 1) ++open;
    if (open == start || open + 1 >= body) return;
    KernelOutline kernel{.name = std::string(tokens_[open - 1]), .largest_group = UINT64_MAX};
    defined_.insert(tokens_[open - 1]);
    for (const SourceTokens declaration : split_tokens(between(open + 1, body - 1), ",")) {
      if (declaration.size() == 1 && declaration[0] == "void") continue;
      const std::vector<Variable> read = declarations_.read(declaration);
      note(read);
      kernel.parameters.push_back(
          read.empty() ? Parameter{.name = declaration.empty() ? "" : std::string(declaration.back())}
                       : parameter_of(read.front()));
    }
    if (const auto group = required_groups_.lower_bound(start);
        group != required_groups_.end() && group->first <= body) {
      const std::vector<SourceTokens> sides = split_tokens(group->second, ",");
      for (std::size_t axis = 0; axis < std::min<std::size_t>(sides.size(), 3); ++axis)
        kernel.required_group[axis] = declarations_.value_of(sides[axis]).value_or(0);
      if (std::ranges::count(kernel.required_group, 0) > 0) {
        kernel.required_group = {};
        needs.doubt = "the work-group size that " + kernel.name + " requires cannot be worked out";
      }
    }
    read_body(between(body + 1, closing_bracket(tokens_, body)), kernel);
    const SourceTokens head = between(start, open);
    if (std::ranges::count(head, "kernel") + std::ranges::count(head, "__kernel") > 0)
      needs.kernels.push_back(kernel);
  }

  void read_body(SourceTokens body, KernelOutline& kernel) {
    for (std::size_t start = 0, end = 0; start < body.size(); start = end + 1) {
      // A declaration goes on through its braces, and any other statement ends at one.
      const bool declares = declarations_.begins_with(body[start]);
      for (end = start;
           end < body.size() && body[end] != ";" && (declares || (body[end] != "{" && body[end] != "}"));)
        end = closing_bracket(body, end) + 1;
      end = std::min(end, body.size());
      const std::vector<Variable> variables = declarations_.read(body.subspan(start, end - start));
      note(variables);
      for (const Variable& variable : variables) {
        // Compilers drop one that is never used.
        if (!variable.is("local") || variable.pointer || std::ranges::count(body, variable.name) < 2)
          continue;
        kernel.local_bytes += std::min<std::uint64_t>(variable.bytes().value_or(0), UINT32_MAX);
        if (!variable.bytes())
          needs.unsized_locals.push_back(kernel.name + "'s " + std::string(variable.name));
      }
    }
  }

  void note_words() {
    for (std::size_t at = 0; at + 1 < tokens_.size(); ++at) {
      const std::string_view word = tokens_[at], next = tokens_[at + 1];
      const bool is_member = at > 0 && tokens_[at - 1] == ".";
      const bool is_type = word.ends_with("_t") || word.starts_with("atomic_") || cl_type_named(word);
      // Any device can point to halves, and convert them as it loads and stores.
      const bool is_stored_half = word == "half" && (next != ")" || (at > 1 && tokens_[at - 2] == "sizeof"));
      if (is_identifier(word) && !is_member && !is_stored_half && !defined_.contains(word) &&
          (is_type || next == "(" || word.ends_with("asm") || word == "__asm__"))
        words_.emplace(word);
    }
  }

  std::vector<std::string_view> tokens_;
  std::map<std::size_t, std::vector<std::string_view>> required_groups_;  // by the place of the attribute
  Declarations declarations_;
  std::set<std::string_view> defined_;
  std::set<std::string> words_;
};

SourceNeeds needs_of(const NeedsOrder& order) {
  ExpandedSource source = expand_source(order.source, order.predefined);
  SourceNeeds needs = NeedsReader(source).needs;
  if (std::string_view error = source.error; take_prefix(error, "#error")) {
    needs.stop = "#error " + std::string(trimmed(error));
  } else if (!source.whole) {
    needs.doubt = "its source cannot be preprocessed" + (error.empty() ? "" : " (" + source.error + ")");
  }
  std::erase_if(source.macros, [&](const auto& macro) { return order.predefined.contains(macro.first); });
  needs.macros = std::move(source.macros);
  needs.enabled = std::move(source.enabled);
  return needs;
}

void serve_needs(ParentLink& parent) {
  for (;;) parent.send(encode(NeedsAnswer{needs_of(expect<NeedsOrder>(parent.receive()))}));
}

}  // namespace

ChildTask needs_task() { return {kNeedsTask, serve_needs}; }

}  // namespace clscope
