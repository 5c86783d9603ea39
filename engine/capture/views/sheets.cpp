#include "engine/capture/views/sheets.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "engine/capture/views/wording.h"
#include "engine/opencl/status.h"
#include "engine/text/utf8.h"

namespace clscope::capture {
namespace {

using Kind = SheetColumn::Kind;

std::int64_t id_of(Index index) { return index == kNone ? kUnknown : std::int64_t{index} + 1; }
std::int64_t number(std::uint64_t value) { return static_cast<std::int64_t>(value & INT64_MAX); }

// Columns over the items of one of a capture's lists.
template <class T>
class SheetMaker {
 public:
  SheetMaker(const std::vector<T>& items, auto span) : items_(&items) {
    sheet.rows = items.size();
    sheet.span = [&items, span](std::size_t row) { return span(items[row]); };
    sheet.columns.push_back({"id", "#", Kind::Id, [](std::size_t row) { return number(row + 1); }});
  }

  void add(std::string name, std::string title, Kind kind, auto value) {
    sheet.columns.push_back(
        {std::move(name), std::move(title), kind,
         [items = items_, value](std::size_t row) -> std::int64_t { return value((*items)[row]); }});
  }

  // `key` is cheap and has few values, of which kUnknown is NULL. `text` is asked once for each.
  void add_label(std::string name, std::string title, auto key, auto text) {
    std::map<std::int64_t, std::string> texts;
    std::int64_t previous = kUnknown;
    for (const T& item : *items_) {
      const std::int64_t own = key(item);
      if (own != kUnknown && std::exchange(previous, own) != own && !texts.contains(own))
        texts[own] = valid_utf8(text(item));
    }
    std::vector<std::string> labels;
    for (const auto& entry : texts) labels.push_back(entry.second);
    std::ranges::sort(labels);
    labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
    std::map<std::int64_t, std::int64_t> places{{kUnknown, kUnknown}};
    for (const auto& [own, label] : texts)
      places[own] = std::ranges::lower_bound(labels, label) - labels.begin();
    add(std::move(name), std::move(title), Kind::Label,
        [key, places](const T& item) { return places.at(key(item)); });
    sheet.columns.back().labels = std::move(labels);
  }

  // For the page alone. It sorts by `value`.
  void add_text(std::string title, auto value, auto text) {
    add("", std::move(title), Kind::Label, value);
    sheet.columns.back().text = [items = items_, text](std::size_t row) { return text((*items)[row]); };
  }

  void add_device_times() {
    add("start_ns", "Start", Kind::Instant, [](const Command& c) { return c.start; });
    add("duration_ns", "Device time", Kind::Duration,
        [](const Command& c) { return c.timed() ? c.end - c.start : kUnknown; });
    add("queued_ns", "", Kind::Instant, [](const Command& c) { return c.queued; });
    add("submitted_ns", "", Kind::Instant, [](const Command& c) { return c.submitted; });
    add("call", "", Kind::Id, [](const Command& c) { return id_of(c.call); });
  }

  Sheet sheet;

 private:
  const std::vector<T>* items_;
};

Sheet launches(const Capture& c) {
  SheetMaker rows(c.launches, [&c](const Launch& l) { return c.span(l); });
  rows.add_label(
      "kernel", "Kernel", [](const Launch& l) { return l.kernel; },
      [&c](const Launch& l) { return c.kernel(l).name; });
  rows.add("build", "Build", Kind::Id, [&c](const Launch& l) { return id_of(c.kernel(l).build); });
  rows.add("process", "", Kind::Id, [&c](const Launch& l) { return c.process(c.calls[l.call]).system_id; });
  rows.add("queue", "Queue", Kind::Id, [](const Launch& l) { return id_of(l.queue); });
  for (const auto& [name, title, sizes] : {std::tuple("global", "Global", &record::Launch::global),
                                           std::tuple("local", "Local", &record::Launch::local)}) {
    const auto size = [sizes = sizes](const record::Launch& facts, unsigned axis) {
      return (facts.*sizes)[0] == 0 && sizes == &record::Launch::local ? kUnknown
             : axis < facts.dimensions                                 ? number((facts.*sizes)[axis])
                                                                       : 1;
    };
    for (unsigned axis = 0; axis < 3; ++axis)
      rows.add(fmt::format("{}_{}", name, "xyz"[axis]), "", Kind::Count,
               [size, axis](const Launch& l) { return size(Capture::details(l), axis); });
    rows.add_text(
        title,
        [sizes = sizes](const Launch& l) {
          const Sizes own = Capture::details(l).*sizes;
          return number(own[0] * std::max<std::uint64_t>(own[1], 1) * std::max<std::uint64_t>(own[2], 1));
        },
        [sizes = sizes](const Launch& l) {
          return sizes_text(Capture::details(l).*sizes, Capture::details(l).dimensions);
        });
  }
  rows.add_device_times();
  rows.add("snapshot", "Snapshot", Kind::Flag, [&c](const Launch& l) { return c.snapshot(l) != nullptr; });
  return std::move(rows.sheet);
}

Sheet calls(const Capture& c) {
  SheetMaker rows(c.calls, [&c](const Call& call) { return c.span(call); });
  rows.add_label(
      "function", "Function", [](const Call& call) { return call.function; },
      [&c](const Call& call) { return c.name(call); });
  rows.add_label(
      "status", "Status", [](const Call& call) { return call.returned() ? call.status : kUnknown; },
      [](const Call& call) { return status_name(call.status); });
  rows.add("process", "", Kind::Id, [&c](const Call& call) { return c.process(call).system_id; });
  rows.add("thread", "Thread", Kind::Id,
           [&c](const Call& call) { return number(c.threads[call.thread].system_id); });
  rows.add("start_ns", "Start", Kind::Instant, [](const Call& call) { return call.start; });
  rows.add("duration_ns", "Time", Kind::Duration, [](const Call& call) { return call.duration; });
  rows.add_text(
      "Arguments", [](const Call& call) { return number(Capture::subject(call)); },
      [&c](const Call& call) { return arguments_text(c, call); });
  return std::move(rows.sheet);
}

Sheet builds(const Capture& c) {
  SheetMaker rows(c.builds, [&c](const Build& b) {
    return Span{b.facts.time, b.duration == kUnknown ? c.end : b.facts.time + b.duration};
  });
  const auto own = [&c](const Build& b) { return &b - c.builds.data(); };
  rows.add_label(
      "step", "Step", [](const Build& b) { return static_cast<int>(b.facts.step); },
      [](const Build& b) { return kind_name(b.facts.step); });
  rows.add_label(
      "kind", "From", [](const Build& b) { return static_cast<int>(b.facts.kind); },
      [](const Build& b) { return kind_name(b.facts.kind); });
  rows.add_label(
      "status", "Status", [](const Build& b) { return b.duration == kUnknown ? kUnknown : b.status; },
      [](const Build& b) { return status_name(b.status); });
  rows.add("start_ns", "Start", Kind::Instant, [](const Build& b) { return b.facts.time; });
  rows.add("duration_ns", "Time", Kind::Duration, [](const Build& b) { return b.duration; });
  rows.add("from_cache", "Cached", Kind::Flag, [](const Build& b) { return b.from_cache; });
  rows.add("process", "", Kind::Id, [&c](const Build& b) { return c.processes[b.process].system_id; });
  rows.add_label("options", "Options", own, [](const Build& b) { return b.facts.options; });
  return std::move(rows.sheet);
}

Sheet transfers(const Capture& c) {
  SheetMaker rows(c.transfers, [&c](const Transfer& t) { return c.span(t); });
  rows.add_label(
      "kind", "Kind", [](const Transfer& t) { return static_cast<int>(t.kind); },
      [](const Transfer& t) { return kind_name(t.kind); });
  rows.add("bytes", "Size", Kind::Bytes, [](const Transfer& t) { return number(t.bytes); });
  rows.add("buffer", "Buffer", Kind::Id,
           [](const Transfer& t) { return id_of(t.target != kNone ? t.target : t.source); });
  rows.add("queue", "Queue", Kind::Id, [](const Transfer& t) { return id_of(t.queue); });
  rows.add_device_times();
  rows.add("blocking", "Blocking", Kind::Flag, [](const Transfer& t) { return t.blocking; });
  return std::move(rows.sheet);
}

Sheet buffers(const Capture& c) {
  SheetMaker rows(c.memories, [&c](const Memory& m) {
    return Span{m.facts.time, m.released == kUnknown ? c.end : m.released};
  });
  rows.add_label(
      "kind", "Kind", [](const Memory& m) { return static_cast<int>(m.facts.kind); },
      [](const Memory& m) { return kind_name(m.facts.kind); });
  rows.add("bytes", "Size", Kind::Bytes, [](const Memory& m) { return number(m.facts.bytes); });
  rows.add("created_ns", "Created", Kind::Instant, [](const Memory& m) { return m.facts.time; });
  rows.add("released_ns", "Released", Kind::Instant, [](const Memory& m) { return m.released; });
  rows.add("parent", "", Kind::Id, [](const Memory& m) { return id_of(m.parent); });
  rows.add_label(
      "flags", "Flags", [](const Memory& m) { return number(m.facts.flags); },
      [](const Memory& m) { return memory_flags_text(m.facts.flags); });
  return std::move(rows.sheet);
}

}  // namespace

Sheet sheet_of(const Capture& capture, std::string_view name) {
  const auto found = std::ranges::find(kSheetNames, name);
  if (found == kSheetNames.end())
    throw Error(fmt::format("a capture has no table {}; it has {}", name, fmt::join(kSheetNames, ", ")));
  return std::array{launches, calls, builds, transfers,
                    buffers}[static_cast<std::size_t>(found - kSheetNames.begin())](capture);
}

std::vector<Index> sheet_rows(const Sheet& sheet, Span within, std::size_t column, bool descending) {
  std::vector<Index> rows;
  const bool all = within.start <= 0 && within.end == kNever;
  if (all) rows.reserve(sheet.rows);
  for (Index row = 0; row < sheet.rows; ++row) {
    if (all || sheet.span(row).overlaps(within)) rows.push_back(row);
  }
  if (column == 0) {
    if (descending) std::ranges::reverse(rows);
    return rows;
  }
  std::vector<std::pair<std::int64_t, Index>> keyed;
  keyed.reserve(rows.size());
  for (const Index row : rows) {
    const std::int64_t value = sheet.columns.at(column).value(row);
    keyed.emplace_back(value == kUnknown ? INT64_MAX : descending ? -value : value, row);
  }
  std::ranges::sort(keyed);
  std::ranges::transform(keyed, rows.begin(), &std::pair<std::int64_t, Index>::second);
  return rows;
}

}  // namespace clscope::capture
