#include "engine/launch/extent.h"

#include <fmt/core.h>

#include "engine/launch/launch_error.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

constexpr std::size_t kLongestExtent = 300;

// An x parts two sizes wherever it cannot be part of a name, as in 64x48 and WxH but not in nx.
void add_sizes(Extent& extent, std::string_view text, const Symbols& symbols, std::size_t most) {
  if (trimmed(text).starts_with("0x")) throw LaunchError("0x starts no size");
  try {
    const std::int64_t size = evaluate_integer(text, symbols);
    if (size < 0) throw LaunchError(fmt::format("it comes to {}", size));
    extent.push_back(size);
  } catch (const LaunchError&) {
    for (std::size_t x = text.find('x'); most > 1 && x != std::string_view::npos; x = text.find('x', x + 1)) {
      Extent longer = extent;
      try {
        add_sizes(longer, text.substr(0, x), symbols, 1);
        add_sizes(longer, text.substr(x + 1), symbols, most - 1);
      } catch (const LaunchError&) {
        continue;
      }
      extent = std::move(longer);
      return;
    }
    throw;
  }
}

}  // namespace

Extent parse_extent(std::string_view text, std::string_view what, const Symbols& symbols) {
  Extent extent;
  if (trimmed(text).empty()) return extent;
  try {
    if (text.size() > kLongestExtent) throw LaunchError("it is too long");
    int depth = 0;
    for (std::size_t start = 0, at = 0; at <= text.size(); ++at) {
      if (at < text.size()) depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
      if (at < text.size() && (text[at] != ',' || depth > 0)) continue;
      if (extent.size() == 3) throw LaunchError("it has more than three");
      add_sizes(extent, text.substr(start, at - start), symbols, 3 - extent.size());
      start = at + 1;
    }
  } catch (const LaunchError& error) {
    throw LaunchError(
        fmt::format("the {} '{}' is not one to three whole numbers, such as 1024, 64,64 or N/4: {}", what,
                    text.substr(0, kLongestExtent), error.what()));
  }
  return extent;
}

std::string extent_text(const Extent& extent, std::string_view separator) {
  std::string text;
  for (const std::uint64_t size : extent)
    text.append(text.empty() ? "" : separator).append(std::to_string(size));
  return text;
}

std::uint64_t volume(const Extent& extent) {
  std::uint64_t product = 1;
  for (const std::uint64_t size : extent) {
    if (__builtin_mul_overflow(product, size, &product)) product = UINT64_MAX;
  }
  return product;
}

}  // namespace clscope
