#include <fmt/core.h>

#include <array>
#include <ctime>

#include "app/cli/commands.h"
#include "app/cli/json_writer.h"
#include "app/cli/terminal.h"
#include "app/cli/text_table.h"
#include "engine/cache/cache_listing.h"
#include "engine/query/query_engine.h"
#include "engine/text/units.h"
#include "engine/text/utf8.h"

namespace clscope::cli {
namespace {

std::string time_text(std::chrono::system_clock::time_point time, const char* format,
                      decltype(gmtime_r) split) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm parts{};
  std::array<char, 64> text{};
  if (split(&seconds, &parts) != nullptr) std::strftime(text.data(), text.size(), format, &parts);
  return text.data();
}

// Opens the document that all three commands print.
JsonWriter listing_json(const CacheListing& listing) {
  JsonWriter json;
  json.begin_object().key("entries").begin_array();
  for (const CacheEntry& entry : listing.entries) {
    const BuildIdentity& identity = entry.summary.identity;
    json.begin_object().field("routine", identity.routine).field("device", identity.device);
    json.field("precision", identity.precision).field("options", identity.options);
    json.field("bytes", entry.summary.binary_bytes).field("build_ms", entry.summary.build_ms);
    json.field("last_use", time_text(entry.last_use, "%FT%TZ", gmtime_r)).field("driver", identity.driver);
    json.field("reason", entry.summary.reason)
        .field("on_disk", entry.on_disk)
        .field("key", entry.key)
        .end_object();
  }
  json.end_array().field("folder", listing.folder.string());
  json.field("disk_bytes", listing.disk_bytes).field("limit_bytes", listing.size_limit);
  return json;
}

void print_entries(const CacheListing& listing) {
  const std::string folder = printable_line(listing.folder.string());
  if (listing.entries.empty()) {
    print(fmt::format("The cache in {} is empty. `clscope-cli cache warm` builds the built-in kernels.\n",
                      folder));
    return;
  }
  std::vector<std::vector<std::string>> rows;
  rows.reserve(listing.entries.size());
  for (const CacheEntry& entry : listing.entries) {
    const BuildIdentity& identity = entry.summary.identity;
    rows.push_back({identity.routine, identity.device, identity.precision,
                    format_bytes(entry.summary.binary_bytes), format_milliseconds(entry.summary.build_ms),
                    time_text(entry.last_use, "%F %R", localtime_r), identity.options});
  }
  print(text_table({{"routine"},
                    {"device"},
                    {"precision"},
                    {"size", true},
                    {"build time", true},
                    {"last use"},
                    {"options"}},
                   std::move(rows)));
  print(fmt::format("\n{}, {} of {} in {}\n", format_count(listing.entries.size(), "program"),
                    format_bytes(listing.disk_bytes), format_bytes(listing.size_limit), folder));
}

int list(Invocation& call) {
  call.session.cache().await_stores();
  const CacheListing listing = call.session.cache().list();
  if (call.json) {
    listing_json(listing).end_object().print();
  } else {
    print_entries(listing);
  }
  return 0;
}

int warm(Invocation& call) {
  call.session.queries(call.progress).warm(call.progress);
  call.progress.report("Storing the binaries");
  call.session.store_pending_programs();
  const CacheListing listing = call.session.cache().list();
  // A query can do without the disk, but this command has then done nothing.
  if (!listing.disk_problem.empty()) throw Error("the cache was not warmed: " + listing.disk_problem);

  const ProgramCounts& counts = listing.counts;
  if (call.json) {
    JsonWriter json = listing_json(listing);
    json.key("programs")
        .begin_object()
        .field("compiled", counts.compiled)
        .field("from_binary", counts.from_binary);
    json.field("from_memory", counts.from_memory)
        .end_object()
        .field("build_ms", counts.build_ms)
        .end_object()
        .print();
  } else {
    print(fmt::format("Compiled {} and found {} in the cache, in {}.\n",
                      format_count(counts.compiled, "program"), counts.from_binary,
                      format_milliseconds(counts.build_ms)));
  }
  return 0;
}

int clear(Invocation& call) {
  ProgramCache& cache = call.session.cache();
  const CacheListing before = cache.list();
  cache.clear();
  if (call.json) {
    listing_json(cache.list())
        .field("removed", before.entries.size())
        .field("freed_bytes", before.disk_bytes)
        .end_object()
        .print();
  } else {
    print(fmt::format("Removed {}, {}.\n", format_count(before.entries.size(), "program"),
                      format_bytes(before.disk_bytes)));
  }
  return 0;
}

}  // namespace

Command cache_list_command() {
  return {
      .name = "cache list",
      .summary = "List the compiled programs in the cache",
      .run = list,
      .details =
          "The latest use comes first. The cache lives in $CLSCOPE_CACHE_DIR, by default ~/.cache/clscope, "
          "and keeps within $CLSCOPE_CACHE_LIMIT, by default 1G."};
}

Command cache_warm_command() {
  return {.name = "cache warm",
          .summary = "Build the built-in kernels ahead of the first query",
          .run = warm,
          .details = "Builds for the default device, or for each one that --device names."};
}

Command cache_clear_command() {
  return {.name = "cache clear",
          .summary = "Delete the compiled programs from the cache",
          .run = clear,
          .details = "Deletes only the files that the cache wrote; anything else in its folder stays."};
}

}  // namespace clscope::cli
