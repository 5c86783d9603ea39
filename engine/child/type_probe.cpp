#include "engine/child/type_probe.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/opencl/handles.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

constexpr std::size_t kQuestionsPerKernel = 32;
constexpr std::size_t kMostFields = 4096;
constexpr std::uint32_t kSamplerCode = 1, kFirstTypeCode = 2;

// An object of `type`, or the member of it that `path` leads to: "pos", "cells[0].id".
struct Place {
  std::string type, path;
  auto operator<=>(const Place&) const = default;

  Place member(const std::string& name) const { return {type, path.empty() ? name : path + "." + name}; }
  Place first() const { return {type, path + "[0]"}; }
};

struct Layout {
  std::uint32_t offset = 0;  // of the whole type, its alignment instead
  std::uint32_t bytes = 0;
  std::uint32_t code = 0;

  std::optional<ClType> builtin() const {
    if (code < kFirstTypeCode) return std::nullopt;
    return ClType{static_cast<Scalar>((code - 1) / 32), (code - 1) % 32};
  }
};
using Layouts = std::map<Place, Layout>;

// A type's code is scalar * 32 + lanes + 1 for a built-in, and 0 for what is neither that nor a sampler.
std::string code_macro(const Context& context) {
  const auto test = [&](std::string_view candidate, std::uint32_t code) {
    return fmt::format("__builtin_types_compatible_p(T, {}) ? {} : ", candidate, code);
  };
  std::string text;
  for (const char* extension : {"cl_khr_fp16", "cl_khr_fp64"}) {
    if (context.has_extension(extension))
      text += fmt::format("#pragma OPENCL EXTENSION {} : enable\n", extension);
  }
  text += "#define CLSCOPE_CODE(T) (" + test("sampler_t", kSamplerCode) + test("signed char", kFirstTypeCode);
  for (std::uint32_t scalar = 0; scalar < kScalarCount; ++scalar) {
    for (const std::uint32_t lanes : {1, 2, 3, 4, 8, 16}) {
      const ClType type{static_cast<Scalar>(scalar), lanes};
      if (type.scalar == Scalar::Double && !context.has_extension("cl_khr_fp64")) continue;
      if (type.scalar == Scalar::Half && lanes > 1 && !context.has_extension("cl_khr_fp16")) continue;
      text += test(type.name(), scalar * 32 + lanes + 1);
    }
  }
  return text + "0)\n";
}

void add_questions(Layouts& layouts, Place place, const Member& member) {
  layouts[place];
  for (int level = 0; level < member.dimensions; ++level) layouts[place = place.first()];
  for (const Member& inner : member.members) add_questions(layouts, place.member(inner.name), inner);
}

// Each length is one more than its answer, since an array cannot be empty.
std::string question(const Place& place, std::size_t number) {
  const auto& [type, path] = place;
  const std::string own = path.empty() ? type : fmt::format("__typeof__((({}*)0)->{})", type, path);
  const std::string offset = path.empty() ? fmt::format("__alignof__({})", type)
                                          : fmt::format("__builtin_offsetof({}, {})", type, path);
  return fmt::format("__global char (*clscope_{})[1 + {}][1 + sizeof({})][1 + CLSCOPE_CODE({})]", number,
                     offset, own, own);
}

void ask_compiler(Layouts& layouts, const Context& context, const BuildWith& build) {
  std::string text = "\n\n" + code_macro(context);
  std::size_t number = 0;
  for (const auto& [place, unknown] : layouts) {
    text += number % kQuestionsPerKernel == 0
                ? fmt::format("__kernel void clscope_types_{}(\n", number / kQuestionsPerKernel)
                : ",\n";
    text += question(place, number);
    if (++number % kQuestionsPerKernel == 0 || number == layouts.size()) text += ") {}\n";
  }
  std::map<std::string, std::string> answers;
  for (const KernelSignature& kernel : build(text)) {
    for (const KernelParameter& parameter : kernel.parameters) answers[parameter.name] = parameter.type;
  }
  number = 0;
  for (auto& [place, layout] : layouts) {
    std::vector<std::uint32_t> lengths;  // in "char[13][5][1]*"
    for (const std::string_view piece : split_at(answers[fmt::format("clscope_{}", number++)], "[]")) {
      if (const auto length = whole_number(piece)) lengths.push_back(static_cast<std::uint32_t>(*length - 1));
    }
    if (lengths.size() != 3) throw BuildError("the driver does not spell out the types of parameters", {});
    layout = {lengths[0], lengths[1], lengths[2]};
  }
}

// `at` has the name and the pointer so far, and how far this element lies behind the first of its arrays.
void add_fields(std::vector<StructField>& fields, const Layouts& layouts, const Place& place,
                const Member& member, int dimensions, const StructField& at) {
  const Layout& layout = layouts.at(place);
  const auto inner = [&](const std::string& name, const std::string& key, std::uint32_t further) {
    return StructField{at.name + name, at.pointer + "/" + key, at.scalar, at.offset + further};
  };
  if (dimensions > 0) {
    const std::uint32_t step = layouts.at(place.first()).bytes;
    for (std::uint32_t index = 0; step > 0 && index < layout.bytes / step && fields.size() <= kMostFields;
         ++index) {
      add_fields(fields, layouts, place.first(), member, dimensions - 1,
                 inner(fmt::format("[{}]", index), std::to_string(index), index * step));
    }
    return;
  }
  for (const Member& each : member.members) {
    add_fields(fields, layouts, place.member(each.name), each, each.dimensions,
               inner("." + each.name, each.name, 0));
  }
  if (!member.members.empty()) return;
  // A union or a pointer is its bytes.
  const ClType type = layout.builtin().value_or(ClType{Scalar::UChar, layout.bytes, layout.bytes > 1});
  for (std::uint32_t lane = 0; lane < type.lanes && fields.size() <= kMostFields; ++lane) {
    StructField field = type.lanes == 1 ? at : inner(type.lane_name(lane), std::to_string(lane), 0);
    field.scalar = type.scalar;
    field.offset += layout.offset + lane * static_cast<std::uint32_t>(scalar_bytes(type.scalar));
    fields.push_back(std::move(field));
  }
}

// A gap that alignment cannot explain is a member that was missed, which must not pass for padding.
bool is_covered(const std::vector<StructField>& fields, const Layout& whole) {
  std::size_t end = 0;
  for (const StructField& field : fields) {
    if (field.offset < end || field.offset - end >= whole.offset) return false;
    end = field.offset + scalar_bytes(field.scalar);
  }
  return !fields.empty() && fields.size() <= kMostFields && end <= whole.bytes &&
         whole.bytes - end < whole.offset;
}

Aliases resolve(const std::map<std::string, Member>& types, const Context& context, const BuildWith& build) {
  Layouts layouts;
  for (const auto& [name, member] : types) add_questions(layouts, {name}, member);
  ask_compiler(layouts, context, build);
  Aliases aliases;
  for (const auto& [name, member] : types) {
    const Layout& whole = layouts.at({name});
    Alias& alias = aliases[name] = {whole.builtin(), whole.code == kSamplerCode};
    if (whole.code != 0 || whole.bytes == 0) continue;
    std::vector<StructField> fields;
    if (!member.members.empty()) add_fields(fields, layouts, {name}, member, 0, {});
    alias.type = is_covered(fields, whole) ? struct_type(std::move(fields), whole.bytes)
                                           : ClType{Scalar::UChar, whole.bytes, true};
  }
  return aliases;
}

}  // namespace

Aliases resolve_aliases(const std::map<std::string, Member>& types, const Context& context,
                        const BuildWith& build) {
  std::map<std::string, Member> asked = types;
  bool has_members = false;
  for (auto& [name, member] : asked) {
    if (member.dimensions > 0) member = {};
    has_members = has_members || !member.members.empty();
  }
  try {
    return resolve(asked, context, build);
  } catch (const BuildError&) {
    // The driver's own macros may give a struct other members than the source seems to.
    for (auto& [name, member] : asked) member = {};
    return has_members ? resolve_aliases(asked, context, build) : Aliases();
  }
}

}  // namespace clscope
