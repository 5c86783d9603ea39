// Whether a kernel treats an image's pixels as floats or integers, which its parameter's type does not say.
#pragma once

#include <map>
#include <set>

#include "engine/child/source/tokens.h"
#include "engine/launch/image_format.h"

namespace clscope {

class ImageUses {
 public:
  // Of an expanded source, whose tokens must outlive this.
  explicit ImageUses(SourceTokens tokens);

  // Follows that parameter through every function that it is passed to.
  std::vector<PixelKind> of(std::string_view kernel, std::size_t position) const;

 private:
  struct Function {
    std::vector<SourceTokens> parameters;
    SourceTokens body;
  };
  std::multimap<std::string_view, Function> functions_;
};

}  // namespace clscope
