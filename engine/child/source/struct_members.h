// The names of a struct's members, from the source. Their types and places are the compiler's to tell.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "engine/child/source/tokens.h"

namespace clscope {

struct Member {
  std::string name;             // empty for the type itself
  int dimensions = 0;           // of an array
  std::vector<Member> members;  // of a struct; none for anything else, such as a union
};

class StructMembers {
 public:
  // Of an expanded source, whose tokens must outlive this.
  explicit StructMembers(SourceTokens tokens);

  // Of "Item" or "struct item".
  Member of(const std::string& type) const;

 private:
  struct Declared {
    SourceTokens type;
    std::string_view name;  // empty for an anonymous struct
    int dimensions = 0;
    bool pointer = false;
  };
  static std::optional<std::vector<Declared>> declared_in(SourceTokens declaration);
  Member member_of(const Declared& declared, int& steps_left) const;

  std::map<std::string_view, SourceTokens> bodies_;  // by tag
  std::map<std::string_view, Declared> aliases_;
};

}  // namespace clscope
