#include "engine/workbench/chosen_groups.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/launch/launch_error.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

constexpr std::uint64_t kItemsWorthChecking = 8192;
constexpr std::size_t kLeastChosen = 4;
constexpr std::size_t kMostChosen = 128;

ItemIndex in_three(const Extent& extent, std::uint64_t missing) {
  ItemIndex all{missing, missing, missing};
  std::ranges::copy(extent, all.begin());
  return all;
}

ItemIndex groups_along(const WorkSizes& sizes) {
  ItemIndex counts{1, 1, 1};
  for (std::size_t axis = 0; axis < sizes.global.size(); ++axis)
    counts.at(axis) = sizes.global[axis] / sizes.local.at(axis);
  return counts;
}

// Faults gather at the borders, and races between neighbours.
std::vector<std::uint64_t> telling_groups(const WorkSizes& sizes) {
  const auto [across, down, deep] = groups_along(sizes);
  const std::uint64_t count = group_count(sizes);
  const std::uint64_t middle = across / 2 + across * (down / 2 + down * (deep / 2));
  std::vector<std::uint64_t> numbers;
  for (const std::uint64_t number :
       {std::uint64_t{0}, count - 1, std::uint64_t{1}, middle, across, count - 2, across - 1, count - across,
        middle + 1, middle + across, across * down, across * down - 1, count - across * down}) {
    const bool has_room =
        numbers.size() < kLeastChosen || numbers.size() * volume(sizes.local) < kItemsWorthChecking;
    if (has_room && number < count && std::ranges::count(numbers, number) == 0) numbers.push_back(number);
  }
  return numbers;
}

std::vector<std::uint64_t> listed_groups(std::string_view text, std::uint64_t count) {
  const auto number_of = [&](std::string_view word) {
    word = trimmed(word);
    const auto number = word == "first"    ? 0
                        : word == "middle" ? count / 2
                        : word == "last"   ? count - 1
                                           : whole_number(word);
    if (number && *number < count) return *number;
    throw LaunchError(
        fmt::format("'{}' is none of first, middle, last and the work-groups 0 to {}", word, count - 1));
  };
  std::vector<std::uint64_t> numbers;
  for (const std::string_view piece : split_at(text, ",")) {
    const std::vector<std::string_view> ends = split_at(piece, "-");
    if (ends.size() > 2 || number_of(ends.front()) > number_of(ends.back()))
      throw LaunchError(fmt::format("'{}' is not a range of work-groups, such as 5-7", piece));
    for (std::uint64_t number = number_of(ends.front()); number <= number_of(ends.back()); ++number) {
      numbers.push_back(number);
      if (numbers.size() > kMostChosen) throw LaunchError("at most 128 work-groups can be chosen, or all");
    }
  }
  return numbers;
}

std::string by_axis(const std::array<std::string, 3>& values, int otherwise) {
  return fmt::format("((size_t)((d) == 0 ? {} : (d) == 1 ? {} : (d) == 2 ? {} : {}))", values[0], values[1],
                     values[2], otherwise);
}

std::string by_axis(const ItemIndex& values, int otherwise) {
  return by_axis(
      {fmt::format("{}UL", values[0]), fmt::format("{}UL", values[1]), fmt::format("{}UL", values[2])},
      otherwise);
}

// Inside a macro its own name is the function.
std::string work_item_macros(const WorkSizes& sizes, const std::vector<ItemIndex>& groups) {
  std::array<std::string, 3> ids;
  for (std::size_t axis = 0; axis < ids.size(); ++axis) {
    std::string choices;
    for (std::size_t played = 0; played < groups.size(); ++played) {
      if (groups[played].at(axis) != 0)
        choices += fmt::format("get_group_id(0) == {} ? {}UL : ", played, groups[played].at(axis));
    }
    ids.at(axis) = "(" + choices + "0)";
  }
  return fmt::format(
      "#ifndef get_group_id\n"
      "#define get_group_id(d) {}\n#define get_num_groups(d) {}\n#define get_global_size(d) {}\n"
      "#define get_global_offset(d) {}\n"
      "#define get_global_id(d) (get_global_offset(d) + get_group_id(d) * {} + get_local_id(d))\n"
      "#define CLSCOPE_FROM_OFFSET(d) (get_global_id(d) - get_global_offset(d))\n"
      "#define get_global_linear_id() ((CLSCOPE_FROM_OFFSET(2) * get_global_size(1) + CLSCOPE_FROM_OFFSET(1))"
      " * get_global_size(0) + CLSCOPE_FROM_OFFSET(0))\n"
      "#endif\n#line 1\n",
      by_axis(ids, 0), by_axis(groups_along(sizes), 1), by_axis(in_three(sizes.global, 1), 1),
      by_axis(in_three(sizes.offset, 0), 0), by_axis(in_three(sizes.local, 1), 1));
}

}  // namespace

std::uint64_t group_count(const WorkSizes& sizes) { return volume(sizes.global) / volume(sizes.local); }

std::vector<ItemIndex> choose_groups(const WorkSizes& sizes, std::string_view text) {
  const std::vector<std::uint64_t> numbers =
      text.empty() ? telling_groups(sizes) : listed_groups(text, group_count(sizes));
  const auto [across, down, deep] = groups_along(sizes);
  std::vector<ItemIndex> groups;
  for (const std::uint64_t number : std::set(numbers.begin(), numbers.end()))
    groups.push_back({number % across, number / across % down, number / across / down});
  return groups;
}

Recording only_step(const Recording& recording, std::size_t step, const std::vector<NamedArray>& before) {
  Recording alone{.programs = {recording.programs.at(recording.steps.at(step).program)},
                  .steps = {recording.steps[step]},
                  .time_limit_seconds = recording.time_limit_seconds};
  alone.steps[0].program = 0;
  std::map<std::size_t, std::size_t> places;
  const auto place_of = [&](std::size_t index) {
    const auto [entry, is_new] = places.try_emplace(index, alone.buffers.size());
    if (is_new) alone.buffers.push_back(recording.buffers.at(index));
    if (is_new && !before.empty()) alone.buffers.back().data = before.at(index).data;
    return entry->second;
  };
  for (Argument& argument : alone.steps[0].arguments) {
    const auto index = buffer_of(argument);
    if (!index) continue;
    std::optional<BufferPart> part = recording.buffers.at(*index).part;
    if (part) part->parent = place_of(part->parent);
    const std::size_t place = place_of(*index);
    alone.buffers[place].part = part;
    argument = BufferArgument{place};
  }
  return alone;
}

PlayedGroups confine_to_groups(Recording& recording, std::vector<ItemIndex> groups) {
  WorkSizes& sizes = recording.steps.at(0).sizes;
  const std::string macros = work_item_macros(sizes, groups);
  ProgramCode& program = recording.programs.at(0);
  program.main.source.insert(0, macros);
  for (SourceUnit& unit : program.others) unit.source.insert(0, macros);
  PlayedGroups played{std::move(groups), in_three(sizes.offset, 0)};
  sizes.global = sizes.local;
  sizes.global[0] *= played.groups.size();
  sizes.offset.clear();
  return played;
}

}  // namespace clscope
