#include "engine/import/text/oddities.h"

#include <fmt/format.h>

#include "engine/text/units.h"

namespace clscope {

void warn_of(Oddities oddities, const std::string& file, const ImportOptions& options,
             std::vector<ImportWarning>& warnings) {
  const auto say = [&](Oddity oddity, std::string_view action, std::string_view noun, std::string_view kind,
                       std::vector<ImportFix> fixes = {}) {
    const Occurrences& rows = oddities[oddity];
    if (rows.count == 0) return;
    warnings.push_back({fmt::format("{} {}{}, {}at line {} of {}.", action, format_count(rows.count, noun),
                                    kind, rows.count > 1 ? "the first " : "", rows.first_line, file),
                        std::move(fixes)});
  };
  const std::vector<ImportFix> keep{{"Read such lines as rows", {"stray-lines", "keep"}}};
  say(Oddity::Header, "Left out", "line", " of a repeated header", keep);
  say(Oddity::Rule, "Left out", "rule", " of dashes", keep);
  say(Oddity::Comment, "Left out", "comment", "", keep);
  say(Oddity::Message, "Left out", "line", " of text without values", keep);
  say(Oddity::CutOff, "Left out", "row", " that is cut off", {{"Keep it", {"uneven-rows", "keep"}}});
  if (!options.keep_empty_rows)
    say(Oddity::Empty, "Left out", "row", " without any value",
        {{"Keep empty rows", {"empty-rows", "keep"}}});
  say(Oddity::Uneven, options.uneven_rows == UnevenRows::Skip ? "Left out" : "Kept", "row",
      " with too many or too few cells");
  say(Oddity::Short, "Put NULL in the last columns of", "row", " with too few cells",
      {{"Skip such rows", {"uneven-rows", "skip"}}});
  say(Oddity::Remark, "Added columns for", "row", " with words after the last value");
  say(Oddity::Padded, "Kept", "row", " with more cells than the header, all of them empty");
  say(Oddity::Swallowing, "Kept", "row", " with lines in quotes that look like further rows",
      {{"Read quotes as plain text", {"quote", "none"}}});
  if (oddities[Oddity::Nuls].count > 0)
    warnings.push_back({file + " has NUL bytes. Those around a cell were left out."});
}

}  // namespace clscope
