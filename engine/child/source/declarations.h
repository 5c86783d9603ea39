// The variables that an expanded source declares, with their sizes as OpenCL C lays them out.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "engine/child/source/tokens.h"
#include "engine/launch/cl_type.h"
#include "engine/launch/expression.h"

namespace clscope {

// Stands among the tokens for __attribute__((packed)).
inline constexpr std::string_view kPackedMark = "__packed";

struct Variable {
  std::string_view name;
  std::set<std::string_view> qualifiers;  // without leading underscores: "local", "write_only", "typedef"
  std::string_view opaque;                // "image2d_t" or "sampler_t"
  std::optional<ClType> element;          // its type, or what it points to or is an array of
  std::uint64_t alignment = 1;
  std::optional<std::uint64_t> count = 1;  // of an array's elements
  bool pointer = false;

  bool is(std::string_view qualifier) const { return qualifiers.contains(qualifier); }
  std::optional<std::uint64_t> bytes() const;
};

// Learns types and constants from each declaration that it reads. The tokens must outlive it.
class Declarations {
 public:
  // Without its semicolon. Nothing for a statement that declares nothing.
  std::vector<Variable> read(SourceTokens declaration);

  // Whether a statement that starts with that word is a declaration.
  bool begins_with(std::string_view word) const;

  // Of a constant expression that is not negative.
  std::optional<std::uint64_t> value_of(SourceTokens expression);

 private:
  // These give how many tokens they have used.
  std::size_t read_base(SourceTokens tokens, Variable& base);
  std::size_t read_tagged(SourceTokens tokens, bool packed, Variable& base);
  void lay_out(SourceTokens body, bool is_union, bool packed, Variable& base);
  void read_enumerators(SourceTokens body);
  Variable read_declarator(SourceTokens tokens, Variable variable);

  std::map<std::string_view, Variable> aliases_, tags_;
  Symbols constants_;
  int depth_ = 0;
};

}  // namespace clscope
