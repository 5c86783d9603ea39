#include "engine/workbench/results/oclgrind_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/launch/oclgrind_marks.h"
#include "engine/text/pieces.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;
constexpr std::size_t kLongestLine = 1 << 16;
// Oclgrind keeps a buffer's number, from 1, in an address's upper bits and the offset in the rest.
constexpr std::uint64_t kBufferSpan = std::uint64_t{1} << 48;

// "At line 5 (column 16) of input.cl:"
std::optional<SourceLocation> location_in(std::string_view line) {
  if (!take_prefix(line, "At line ")) return std::nullopt;
  const std::vector<std::string_view> words = split_at(line, " ()");
  const std::size_t of = line.find(" of ");
  if (of == kNotFound) return std::nullopt;
  const std::string_view file = trimmed(line.substr(of + 4), ":");
  const bool has_column = words.size() > 3 && words[2] == "column";
  return SourceLocation{file == "input.cl" ? "" : header_name_of(std::string(file)),
                        static_cast<int>(whole_number(words[0]).value_or(0)),
                        static_cast<int>(has_column ? whole_number(words[3]).value_or(0) : 0)};
}

// "Entity: Global(5,0,0) Local(1,0,0) Group(1,0,0)"
std::optional<ItemIndex> work_item_in(std::string_view line) {
  const std::size_t at = line.find(" Global(");
  if (at == kNotFound) return std::nullopt;
  const std::vector<std::string_view> pieces = split_at(line.substr(at), "(,)");
  if (pieces.size() < 4) return std::nullopt;
  const auto id = [&](std::size_t piece) { return whole_number(pieces[piece]).value_or(0); };
  return ItemIndex{id(1), id(2), id(3)};
}

ItemIndex played_item(ItemIndex item, const PlayedGroups& played, Extent local) {
  local.resize(item.size(), 1);
  if (item[0] / local[0] >= played.groups.size()) return item;
  const ItemIndex& group = played.groups[item[0] / local[0]];
  for (std::size_t axis = 0; axis < item.size(); ++axis)
    item.at(axis) = played.offset.at(axis) + group.at(axis) * local[axis] + item.at(axis) % local[axis];
  return item;
}

// "out[256] (out has 256 elements)", "tile[4][0] (tile has 4 x 4 elements)"
std::string element_text(const std::string& name, std::uint64_t bytes, const Extent& lengths,
                         std::int64_t offset) {
  if (lengths.empty()) return offset == 0 ? name : fmt::format("byte {} of {}", offset, name);
  const auto step = static_cast<std::int64_t>(
      std::max<std::uint64_t>(bytes / std::max<std::uint64_t>(volume(lengths), 1), 1));
  std::int64_t index = (offset - (offset < 0 ? step - 1 : 0)) / step;
  std::string inner;
  for (std::size_t axis = lengths.size() - 1; axis > 0; --axis) {
    const auto length = static_cast<std::int64_t>(std::max<std::uint64_t>(lengths[axis], 1));
    inner.insert(0, fmt::format("[{}]", index % length));
    index /= length;
  }
  std::string element = fmt::format("{}[{}]{}", name, index, inner);
  if (offset >= 0 && std::cmp_less(offset, bytes)) return element;
  return fmt::format(
      "{} ({} has {})", element, name,
      lengths.size() == 1 ? format_count(lengths[0], "element") : extent_text(lengths, " x ") + " elements");
}

std::string work_item_text(const ItemIndex& item, std::size_t dimensions) {
  if (dimensions == 1) return std::to_string(item[2]);
  return dimensions == 2 ? fmt::format("({},{})", item[2], item[1])
                         : fmt::format("({},{},{})", item[2], item[1], item[0]);
}

}  // namespace

void OclgrindReport::add(std::string_view text) {
  for (std::size_t end = text.find('\n'); end != kNotFound; end = text.find('\n')) {
    read_line(unfinished_line_.append(text.substr(0, end)));
    unfinished_line_.clear();
    text.remove_prefix(end + 1);
  }
  if (unfinished_line_.size() < kLongestLine) unfinished_line_ += text;
}

// A report is a heading and the indented lines under it.
void OclgrindReport::read_line(std::string_view whole_line) {
  const std::string_view line = trimmed(whole_line);
  if (line.empty()) return;
  if (!whole_line.starts_with('\t')) {
    const bool explains_fatal = report_.heading.starts_with("OCLGRIND FATAL ERROR") && report_.detail.empty();
    if (explains_fatal) {
      report_.detail = line;
      return;
    }
    close_report();
    if (!read_mark(line)) report_.heading = line;
    return;
  }
  has_body_ = true;
  if (const auto location = location_in(line)) report_.locations.push_back(*location);
  if (line.starts_with("Only ") || line.starts_with("Unsupported") || line.starts_with("Undefined"))
    report_.detail = line;
  if (auto item = work_item_in(line)) {
    item = played_item(*item, played_, step().sizes.local);
    std::ranges::reverse(*item);
    report_.culprits.insert(std::ranges::upper_bound(report_.culprits, *item), *item);
  }
}

bool OclgrindReport::read_mark(std::string_view line) {
  const std::vector<std::string_view> words = split_at(line, " ");
  const auto number = [&](std::size_t place) {
    return place < words.size() ? whole_number(words[place]).value_or(0) : 0;
  };
  if (line.starts_with(kStepMark)) {
    step_ = std::min<std::size_t>(number(1), recording_.steps.size() - 1);
    locals_.clear();
  } else if (line.starts_with(kGlobalMark)) {
    addresses_[number(1)] = number(2);
  } else if (line.starts_with(kLocalMark)) {
    Array& array = locals_.emplace_back(Array{std::string(words[1]), number(2), number(3)});
    for (std::size_t place = 4; place < words.size(); ++place) array.lengths.push_back(number(place));
    const auto position = array.name.starts_with('#') ? whole_number(array.name.substr(1)) : std::nullopt;
    if (position && *position < step().names.size()) {
      array.name = step().names[*position];
      const auto* local = std::get_if<LocalArgument>(&step().arguments.at(*position));
      if (local != nullptr) array.lengths = {array.bytes / local->element_bytes};
    }
  } else {
    return false;
  }
  return true;
}

void OclgrindReport::close_report() {
  Report report = std::exchange(report_, {});
  if (report.heading.starts_with("OCLGRIND FATAL ERROR")) {
    fatal_error_ = report.detail.empty() ? report.heading : report.detail;
    has_body_ = false;
  }
  // Copying a struct copies its padding, which nobody initialises.
  const bool is_padding = report.heading.starts_with("Uninitialized value written to private");
  if (!std::exchange(has_body_, false) || report.heading.empty() || is_padding) return;
  if (report.locations.empty()) report.locations.emplace_back();
  if (report.locations.back().line == report.locations.front().line) report.locations.resize(1);
  const std::string kind = report.heading.substr(0, report.heading.find_first_of("0123456789"));
  for (SourceLocation& location : report.locations) {
    if (location.file.empty() && step().program > 0)
      location.file = recording_.programs.at(step().program).main.routine;
    const auto [entry, is_new] = known_.try_emplace({location.line, location.file, kind});
    Known& known = entry->second;
    const std::uint64_t count = is_new ? 1 : known.finding.count + 1;
    // Work-groups run on several threads, so the order of the reports changes from run to run.
    if (is_new || report.culprits < known.culprits) known = {{location, described(report)}, report.culprits};
    known.finding.count = count;
  }
}

// "Invalid write of size 4 at global memory address 0x2000000000400"
std::string OclgrindReport::heading_text(std::string_view heading) const {
  constexpr std::string_view kAddress = " address 0x";
  const std::size_t end = heading.find(kAddress);
  if (end == kNotFound) return std::string(heading);
  const std::uint64_t address = whole_number(heading.substr(end + kAddress.size()), 16).value_or(0);
  heading = heading.substr(0, end);
  if (heading.ends_with("private memory"))  // which has 32 bits for the offset
    return fmt::format("{}, byte offset {}", heading, static_cast<std::int32_t>(address));

  // A negative index borrows from the buffer's number, so the nearest start is the one meant.
  const std::uint64_t start = (address + kBufferSpan / 2) / kBufferSpan * kBufferSpan;
  std::vector<Array> arrays;
  if (take_suffix(heading, "local memory")) {
    arrays = locals_;
  } else if (take_suffix(heading, "global memory")) {
    for (const Argument& argument : step().arguments) {
      const auto buffer = buffer_of(argument);
      if (!buffer || !addresses_.contains(*buffer)) continue;
      const auto& [name, data, part] = recording_.buffers[*buffer];
      arrays.push_back({name, addresses_.at(*buffer), data.bytes.size(), {data.elements()}});
    }
  }
  std::erase_if(arrays,
                [&](const Array& array) { return array.address / kBufferSpan != start / kBufferSpan; });
  // Of the sub-buffers of one buffer, the nearest that starts before the address.
  const auto array =
      std::ranges::min_element(arrays, {}, [&](const Array& each) { return address - each.address; });
  if (array != arrays.end()) {
    return std::string(heading) + element_text(array->name, array->bytes, array->lengths,
                                               static_cast<std::int64_t>(address - array->address));
  }
  return fmt::format("{}, byte offset {}{}", std::string_view(heading.data(), end),
                     static_cast<std::int64_t>(address - start), start == 0 ? " from a null pointer" : "");
}

std::string OclgrindReport::described(const Report& report) const {
  const auto culprit = [&](std::size_t index) {
    return work_item_text(report.culprits[index], step().sizes.global.size());
  };
  std::string text = heading_text(report.heading);
  if (report.culprits.size() == 1) text += ", by work-item " + culprit(0);
  if (report.culprits.size() > 1) text += ", between work-items " + culprit(0) + " and " + culprit(1);
  if (!report.detail.empty()) text.append(": ").append(report.detail);
  return text;
}

std::vector<Finding> OclgrindReport::findings() {
  add("\n");
  close_report();
  std::vector<Finding> findings;
  findings.reserve(known_.size());
  for (const auto& [place, known] : known_) findings.push_back(known.finding);
  return findings;
}

}  // namespace clscope
