#include "engine/import/cells/measurement_units.h"

#include <deque>
#include <numeric>
#include <unordered_map>

#include "engine/text/pieces.h"

namespace clscope {
namespace {

struct Prefix {
  std::string_view spellings;
  std::uint64_t size;
};

constexpr std::uint64_t kKilo = 1'000;
constexpr std::uint64_t kMega = kKilo * kKilo;
constexpr std::uint64_t kGiga = kMega * kKilo;
constexpr std::uint64_t kTera = kGiga * kKilo;

class UnitTable {
 public:
  UnitTable() {
    const std::vector<Prefix> large{{"", 1}, {"k K", kKilo}, {"M", kMega}, {"G", kGiga}, {"T", kTera}};
    const std::vector<Prefix> binary{
        {"Ki ki", 1U << 10}, {"Mi", 1U << 20}, {"Gi", 1U << 30}, {"Ti", 1ULL << 40}};
    const std::vector<Prefix> small{{"u µ μ", 1}, {"m", kKilo}, {"", kMega}, {"k", kGiga}};
    add("s sec secs second seconds",
        {{"p", 1}, {"n nano", kKilo}, {"u µ μ micro", kMega}, {"m milli", kGiga}, {"", kTera}});
    add("min mins minutes", {{"", 60 * kTera}}, "s");
    add("h hr hours", {{"", 3600 * kTera}}, "s");
    for (const char* bytes : {"B byte bytes Byte Bytes", "B/s B/sec byte/s byte/second Bps", "/s"}) {
      add(bytes, large);
      add(bytes, binary);
    }
    for (const char* rate :
         {"Hz hz", "FLOPS FLOP/s Flop/s Flops flops FLOPs flop/s", "bit bits", "bit/s b/s bps", "T/s", "IOPS",
          "OPS OP/s Op/s ops ops/s", "FLOP", "H/s", "pix/s Pixel/s", "items/s", "samples/s"})
      add(rate, large);
    for (const char* metric : {"W Watts watts", "V", "A", "J", "Wh", "g", "l L", "m"}) add(metric, small);
    add("cm", {{"", 10 * kKilo}}, "m");
    for (const char* alone : {"°C C c ºC degC ℃", "°F", "RPM rpm", "FPS fps", "cycles cycle", "dB", "it/s",
                              "img/s images/s", "tok/s tokens/s", "px", "x ×"})
      add(alone, {{"", 1}});
    for (const auto& [spelling, unit] : spellings_) by_spelling.emplace(spelling, unit);
  }

  std::deque<MeasurementUnit> units;
  std::unordered_map<std::string_view, const MeasurementUnit*> by_spelling;

 private:
  // The first spelling of each list makes the name.
  void add(std::string_view spellings, const std::vector<Prefix>& prefixes, std::string_view quantity = {}) {
    const std::vector<std::string_view> stems = split_at(spellings, " ");
    for (const Prefix& prefix : prefixes) {
      const std::vector<std::string_view> starts = split_at(prefix.spellings, " ");
      units.push_back(
          {std::string(starts[0]).append(stems[0]), quantity.empty() ? stems[0] : quantity, prefix.size});
      for (const std::string_view start : starts) {
        for (const std::string_view stem : stems)
          spellings_.emplace_back(std::string(start).append(stem), &units.back());
      }
    }
  }

  std::vector<std::pair<std::string, const MeasurementUnit*>> spellings_;
};

const UnitTable& unit_table() {
  static const UnitTable table;
  return table;
}

}  // namespace

const MeasurementUnit* unit_named(std::string_view spelling) {
  const auto found = unit_table().by_spelling.find(spelling);
  return found == unit_table().by_spelling.end() ? nullptr : found->second;
}

const MeasurementUnit* common_unit(std::span<const MeasurementUnit* const> units) {
  if (units.size() <= 1) return units.empty() ? nullptr : units[0];
  std::uint64_t size = 0;
  for (const MeasurementUnit* unit : units) {
    if (unit->quantity != units[0]->quantity) return nullptr;
    size = std::gcd(size, unit->size);
  }
  const MeasurementUnit* largest = nullptr;
  for (const MeasurementUnit& unit : unit_table().units) {
    if (unit.quantity == units[0]->quantity && size % unit.size == 0 &&
        (largest == nullptr || unit.size > largest->size))
      largest = &unit;
  }
  return largest;
}

bool looks_like_unit(std::string_view cell) {
  cell = trimmed(cell);
  if (cell == "x") return false;
  if (cell.size() > 2 && (cell[0] == '[' || cell[0] == '(') && (cell.back() == ']' || cell.back() == ')'))
    return !is_digit(cell[1]);
  return std::ranges::any_of(split_at(cell, "/"), [](std::string_view part) {
    return unit_named(part) != nullptr ||
           is_one_of(part, {"%",       "percent", "days",     "inst",     "warp",   "warps",   "thread",
                            "threads", "block",   "blocks",   "register", "sector", "request", "count",
                            "ratio",   "SM",      "idx",      "mhz",      "kwh",    "mb",      "gb",
                            "w",       "v",       "YYYYMMDD", "HH:MM:SS"});
  });
}

std::string_view unit_in_name(std::string_view name) {
  const std::size_t open = name.find_last_of("[(");
  if (open == std::string_view::npos || open == 0 || (!name.ends_with(']') && !name.ends_with(')')))
    return {};
  const std::string_view unit = name.substr(open + 1, name.size() - open - 2);
  // min(s) and max(h) are an export's expressions.
  const bool is_call = name[open] == '(' && name[open - 1] != ' ' && unit.size() == 1 && unit != "%";
  return looks_like_unit(unit) && !is_call ? unit : std::string_view();
}

}  // namespace clscope
