#include "engine/import/problems.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "engine/import/limits.h"
#include "engine/text/ascii.h"
#include "engine/text/units.h"
#include "engine/text/utf8.h"

namespace clscope {
std::string ImportWarning::text_with_flags() const {
  std::string text = message;
  for (const ImportFix& fix : fixes) text += fmt::format(" {}: {}.", fix.label, flag_text(fix.setting));
  return text;
}

ImportError::ImportError(ImportWarning problem, ImportReport report)
    : Error(problem.text_with_flags()),
      details_(std::make_shared<Details>(Details{std::move(problem), std::move(report)})) {}

void refuse(std::string message, std::vector<ImportFix> fixes) {
  throw ImportError({std::move(message), std::move(fixes)});
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::size_t size = std::min(text.size(), kLongest);
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
  return fmt::format("\"{}{}\"", printable_line(text.substr(0, size)), size < text.size() ? "…" : "");
}

std::string numbered_column(std::size_t index) { return fmt::format("column{}", index + 1); }

void make_names_unique(std::vector<std::string>& names, std::vector<ImportWarning>& warnings) {
  const std::set<std::string> written(names.begin(), names.end());
  std::set<std::string> taken;
  std::map<std::string, int> repeats;
  std::vector<std::string> renamed;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string stem = names[i].empty() ? numbered_column(i) : names[i];
    std::string name = stem;
    // A made-up name must not take the place of one that is written further on.
    while ((name != names[i] && written.contains(name)) || !taken.insert(name).second)
      name = fmt::format("{}_{}", stem, ++repeats[stem] + 1);
    if (name != stem && !names[i].empty()) renamed.push_back(name);
    names[i] = name;
  }
  if (renamed.empty()) return;
  warnings.push_back({fmt::format("Repeated column names were numbered, as in {} ({} in all).",
                                  excerpt(renamed[0]), format_count(renamed.size(), "column"))});
}

std::set<std::string> names_told_by_case(const std::vector<std::string>& names) {
  std::set<std::string> seen;
  std::set<std::string> repeated;
  for (const std::string& name : names) {
    if (!seen.insert(lower_case(name)).second) repeated.insert(lower_case(name));
  }
  return repeated;
}

bool names_column(std::string_view written, std::string_view column,
                  const std::vector<std::string>& columns) {
  return written == column ||
         (equals_ignoring_case(written, column) && std::ranges::count(columns, written) == 0);
}

void require_same_columns(const std::vector<std::string>& names, const std::string& file,
                          const std::vector<std::string>& expected, const std::string& first_file) {
  std::set<std::string> exact = names_told_by_case(names);
  exact.merge(names_told_by_case(expected));
  const auto key_of = [&](const std::string& name) {
    return exact.contains(lower_case(name)) ? name : lower_case(name);
  };
  const auto require_all = [&](const auto& wanted, const std::string& has, const auto& found,
                               const std::string& lacks) {
    std::set<std::string> known;
    for (const std::string& name : found) known.insert(key_of(name));
    for (const std::string& name : wanted) {
      if (known.contains(key_of(name))) continue;
      refuse(fmt::format(
          "{} has no column {}, which {} has. Files load as one table only if their columns are the same.",
          lacks, excerpt(name), has));
    }
  };
  require_all(expected, first_file, names, file);
  require_all(names, file, expected, first_file);
}

ImportWarning nested_column_warning(std::string_view name) {
  return {
      fmt::format("Column {} is nested (it holds lists, or a map with keys of all kinds) and was skipped.",
                  excerpt(name))};
}

std::size_t place_of_table(const std::string& wanted, const std::vector<std::string>& tables,
                           const std::string& file) {
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (names_column(wanted, tables[i], tables)) return i;
  }
  refuse(fmt::format("{} has no table {}.", file, excerpt(wanted)), other_table_fixes(tables));
}

std::vector<ImportFix> other_table_fixes(const std::vector<std::string>& tables, std::string_view read) {
  constexpr std::size_t kMostFixes = 8;
  std::vector<ImportFix> fixes;
  for (const std::string& table : tables) {
    if (table != read && fixes.size() < kMostFixes)
      fixes.push_back({"Read " + excerpt(table), {"table", table}});
  }
  return fixes;
}

ImportWarning joined_accents_warning(std::string_view column) {
  return {fmt::format("Column {} has accents that are stored apart from their letters; they were joined.",
                      excerpt(column)),
          {{"Keep text as written", {"text", "as-written"}}}};
}

std::uint64_t expansion_limit(std::uint64_t file_bytes, const ImportOptions& options) {
  const UInt128 grown = UInt128{file_bytes} * options.max_expansion.value_or(kMaxExpansion);
  return static_cast<std::uint64_t>(std::clamp<UInt128>(grown, kFreeExpansionBytes, UInt128{1} << 60));
}

void refuse_expansion(const std::string& file, std::uint64_t max_expansion) {
  refuse(
      fmt::format("{} is past the limit on decompressed size: over {} MiB, and {} times its compressed size.",
                  file, kFreeExpansionBytes >> 20, max_expansion),
      {{"Read it all the same", {"max-expansion", "1000000000"}}});
}

void require_few_columns(std::size_t columns, const std::string& file, std::string_view last) {
  if (columns <= kMaxColumns) return;
  std::vector<ImportFix> fixes;
  if (last.find('.') != std::string_view::npos) fixes.push_back({"Skip nested fields", {"nested", "skip"}});
  refuse(fmt::format("{} has more than the limit of {} columns.", file, kMaxColumns), fixes);
}

}  // namespace clscope
