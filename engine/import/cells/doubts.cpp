#include <fmt/format.h>

#include "engine/import/cells/verdict.h"
#include "engine/import/problems.h"
#include "engine/table/time_text.h"

namespace clscope {
namespace {

using namespace trait;

class Doubts {
 public:
  Doubts(const std::string& name, const ColumnFacts& column, Reading reading,
         std::span<const CellSource> sources)
      : name_(name), column_(column), reading_(reading), tally_(column.tallies[reading]), sources_(sources) {}

  void about_text() {
    if (const std::optional<Type> type = column_.rules.type) {
      refuse(fmt::format("Column {} cannot be {}: its numbers have too many digits.", excerpt(name_),
                         type_name(*type)),
             {as_type("Read it as float", Type::Float), as_type("Read it as text", Type::Text)});
    }
    const std::optional<Lookalike> lookalike = lookalike_of(column_, reading_);
    if (lookalike && lookalike->stays_text && (tally_.misfits > 0 || lookalike->what.empty())) return;
    const bool mostly_fits =
        tally_.fits >= tally_.misfits && (reading_ != Reading::Boolean || tally_.has(kWord));
    if (tally_.misfits > 0 && !column_.rules.lenient) {
      if (is_time(reading_) && mixes_orders()) {
        say(
            fmt::format("is text, because its dates have the day first in some rows, such as {}, and the "
                        "month first in others, such as {}.",
                        cell(column_.tallies[Reading::MonthFirst].first(kMisfit)),
                        cell(column_.tallies[Reading::DayFirst].first(kMisfit))));
      } else if (mostly_fits && !tally_.has(kLeadingZero)) {
        say(fmt::format("is text, because {}", misfits()), misfit_fixes());
      }
    } else if (tally_.has(kLeadingZero)) {
      say(fmt::format("is text, so that {} keeps its leading zero.", first(kLeadingZero)), {as_numbers()});
    } else if (is_said_to_be_text(column_, reading_) && is_number(reading_)) {
      say(fmt::format("is text, because its numbers are written as strings, such as {}.", first(~Traits{0})),
          {as_numbers()});
    } else if (has_mixed_units(tally_)) {
      say(fmt::format("is text, because it mixes units: {}.", mixed_units()), {as_numbers()});
    } else if (lookalike) {
      say(fmt::format("is text, because {} may be {}.", first(lookalike->example), lookalike->what),
          {is_time(reading_) ? as_type("Read it as dates", Type::Date) : as_numbers()});
    } else if (is_number(reading_)) {
      say(fmt::format("is text, because {} is too long for a 64-bit integer and a float would round it.",
                      first(kPastInt64)),
          {as_type("Read it as float", Type::Float)});
    }
  }

  void about_values(const Meaning& meaning) {
    if (tally_.misfits > 0 && !column_.rules.lenient) {
      refuse(fmt::format("Column {} cannot be {}, because {}", excerpt(name_), type_name(meaning.type),
                         misfits()),
             misfit_fixes());
    }
    if (tally_.misfits > 0) say(fmt::format("has NULL where {}", misfits()));
    if (is_number(reading_)) about_numbers(meaning);
    if (is_time(reading_)) about_times();
  }

  void about_decimal_mark() {
    const bool comma = reading_ == Reading::CommaNumber;
    const ImportFix other_mark = comma ? ImportFix{"Use a decimal point", {"decimal", "point"}}
                                       : ImportFix{"Use a decimal comma", {"decimal", "comma"}};
    // Between commas, a decimal comma would have needed quotes; nobody doubts 1.234 there.
    const bool is_usual = !comma && tally_.has(kFraction) && column_.options.separator != ';';
    if (is_ambiguous(column_.tallies, reading_) && !column_.locale.number_is_known && !is_usual) {
      say(fmt::format("fits both a decimal point and a decimal comma. In {}, the mark was read as {}.",
                      first(kDepends), tally_.has(kFraction) ? "the decimal mark" : "a thousands separator"),
          {other_mark});
    } else if (comma && tally_.has(kDepends) && !column_.options.decimal_mark) {
      if (!tally_.has(kFraction)) {
        say(fmt::format("has points that were read as thousands separators, as in {}.", first(kDepends)),
            {as_type("Keep it as text", Type::Text)});
      } else if (column_.options.separator == kNoSeparator) {
        say(fmt::format("has commas that were read as decimal marks, as in {}.", first(kFraction)),
            {{"Split cells at commas", {"separator", "comma"}}});
      }
    }
  }

  void about_date_order() {
    const bool day_first = reading_ == Reading::DayFirst;
    const std::string_view order = day_first ? "day" : "month";
    if (column_.locale.time_is_given) {
      if (reading_ != column_.locale.time && tally_.has(kDepends)) {
        say(fmt::format("was read with the {} first, because {} fits no other way.", order,
                        cell(column_.tallies[column_.locale.time].first(kMisfit))));
      }
    } else if (is_ambiguous(column_.tallies, reading_)) {
      say(fmt::format("is ambiguous: its dates, such as {}, fit both day first and month first. They were "
                      "read with the {} first.",
                      first(kDepends), order),
          {day_first ? ImportFix{"Read the month first", {"date-order", "month-first"}}
                     : ImportFix{"Read the day first", {"date-order", "day-first"}}});
    }
  }

  std::vector<ImportWarning> warnings;

 private:
  void about_numbers(const Meaning& meaning) {
    if (column_.rules.type) return;
    if (const std::optional<Lookalike> lookalike = lookalike_of(column_, reading_)) {
      say(fmt::format("was read as numbers, though {} may be {}.", first(lookalike->example),
                      lookalike->what),
          {as_type("Keep it as text", Type::Text)});
    }
    if (tally_.units.size() > 1) {
      const bool is_decimal_bytes = std::ranges::any_of(tally_.units, [](const MeasurementUnit* unit) {
        return unit->quantity.starts_with('B') && unit->size % 1000 == 0;
      });
      say(fmt::format("has numbers in {}; all were converted to {}{}.", fmt::join(unit_names(), ", "),
                      common_unit(tally_.units)->name, is_decimal_bytes ? ", with 1000 bytes to a kB" : ""),
          {as_type("Keep it as text", Type::Text)});
    }
    if (tally_.has(kNotANumber)) {
      const std::string& quoted = tally_.first(kNotANumber).text;
      say(fmt::format("is float, and {} is the value NaN, which makes a sum NaN.", first(kNotANumber)),
          {{"Read it as NULL", {"null", quoted.substr(1, quoted.size() - 2)}}});
    }
    if (meaning.type == Type::Float && tally_.has(kPastDouble) && !tally_.has(kLongDigits)) {
      say(fmt::format("is float, which may round a long integer such as {}.", first(kPastDouble)),
          {as_type("Keep it as text", Type::Text)});
    }
    if (tally_.has(kPercent) && name_.find('%') == std::string::npos)
      say(fmt::format("holds percentages such as {}; they were not divided by 100.", first(kPercent)));
    if (tally_.has(kBracketed)) {
      say(fmt::format("has numbers in brackets, such as {}; they were read as negative.", first(kBracketed)),
          {as_type("Keep it as text", Type::Text)});
    }
  }

  void about_times() {
    if (tally_.has(kShortYear) && !column_.options.first_year) {
      std::vector<ImportFix> fixes{{"Read them as 1900 to 1999", {"first-year", "1900"}}};
      if (tally_.has(kDepends) && !column_.locale.time_is_given)
        fixes.push_back({"Read the year first", {"date-order", "year-first"}});
      fixes.push_back(as_type("Keep it as text", Type::Text));
      say(fmt::format("has two-digit years, such as {}. They were read as {} to {}.", first(kShortYear),
                      kDefaultFirstYear, kDefaultFirstYear + 99),
          fixes);
    }
    if (tally_.has(kOffset) && tally_.has(kNoZone)) {
      say(fmt::format(
          "has times with an offset, such as {}, and without, such as {}; the latter were read as UTC.",
          first(kOffset), first(kNoZone)));
    }
    if (tally_.has(kNanoseconds) && tally_.has(kPastInt64) && column_.rules.type != Type::Date) {
      say(fmt::format("was cut to microseconds, because nanoseconds, as in {}, do not reach as far as {}.",
                      first(kNanoseconds), first(kPastInt64)),
          {as_type("Keep it as text", Type::Text)});
    }
  }

  std::vector<std::string> unit_names() const {
    std::vector<const MeasurementUnit*> units = tally_.units;
    std::ranges::sort(units, {},
                      [](const MeasurementUnit* unit) { return std::tie(unit->quantity, unit->size); });
    std::vector<std::string> names;
    for (const MeasurementUnit* unit : units) names.push_back(unit->name);
    return names;
  }

  std::string mixed_units() const {
    if (tally_.has(kMeasured) && common_unit(tally_.units) == nullptr)
      return fmt::to_string(fmt::join(unit_names(), ", "));
    const Sample& one = tally_.first(kUnits);
    const Traits others = (kUnits & ~one.traits) | (tally_.has(kPercent | kMeasured) ? kNoUnit : 0);
    return fmt::format("{} and {}", cell(one), first(others));
  }

  bool mixes_orders() const {
    const Tally& day = column_.tallies[Reading::DayFirst];
    const Tally& month = column_.tallies[Reading::MonthFirst];
    return day.has(kDepends) && month.has(kDepends) && day.has(kMisfit) && month.has(kMisfit) &&
           day.first(kMisfit).line != month.first(kMisfit).line &&
           is_date(day.first(kMisfit), DateOrder::MonthFirst) &&
           is_date(month.first(kMisfit), DateOrder::DayFirst);
  }

  static bool is_date(const Sample& sample, DateOrder order) {
    return parse_time(std::string_view(sample.text).substr(1, sample.text.size() - 2), {order}).traits !=
           kMisfit;
  }

  std::string misfits() const {
    std::string_view kind = is_time(reading_) ? "a date" : "true or false";
    if (is_number(reading_)) kind = column_.rules.type == Type::Integer ? "an integer" : "a number";
    if (column_.rules.type == Type::Decimal) kind = "a number of up to 18 digits";
    if (tally_.misfits == 1) return fmt::format("{} is not {}.", first(kMisfit), kind);
    return fmt::format("{}{} cells are not {}. The first is {}.", tally_.given_up ? "up to " : "",
                       tally_.misfits, kind, first(kMisfit));
  }

  std::vector<ImportFix> misfit_fixes() const {
    std::vector<ImportFix> fixes{
        {tally_.misfits == 1 ? "Read it as NULL" : "Read them as NULL", {"lenient", name_}}};
    if (const Sample& sample = tally_.first(kMisfit);
        sample.line == sources_[sample.source].first_data_line) {
      fixes.push_back(
          {fmt::format("Skip line {}", sample.line), {"data-line", std::to_string(sample.line + 1)}});
    }
    return fixes;
  }

  std::string cell(const Sample& sample) const {
    const CellSource& source = sources_[sample.source];
    return fmt::format("{} ({} {}{})", sample.text, source.line_noun, sample.line,
                       sources_.size() > 1 ? " of " + source.name : "");
  }
  std::string first(Traits traits) const { return cell(tally_.first(traits)); }

  ImportFix as_type(std::string label, Type type) const {
    return {std::move(label), {"type", fmt::format("{}={}", name_, type_name(type))}};
  }
  ImportFix as_numbers() const {
    return as_type("Read it as numbers",
                   tally_.meaning(reading_, std::nullopt).value_or(Meaning{Type::Float}).type);
  }

  void say(const std::string& predicate, std::vector<ImportFix> fixes = {}) {
    warnings.push_back({fmt::format("Column {} {}", excerpt(name_), predicate), std::move(fixes)});
  }

  const std::string& name_;
  const ColumnFacts& column_;
  Reading reading_;
  const Tally& tally_;
  std::span<const CellSource> sources_;
};

}  // namespace

std::optional<ImportWarning> doubt_about_convention(const std::string& name, const ColumnFacts& column,
                                                    Reading reading, std::span<const CellSource> sources) {
  Doubts doubts(name, column, reading, sources);
  if (is_number(reading)) doubts.about_decimal_mark();
  if (is_time(reading)) doubts.about_date_order();
  return doubts.warnings.empty() ? std::nullopt : std::optional(doubts.warnings.front());
}

std::vector<ImportWarning> doubts_about(const std::string& name, const ColumnFacts& column,
                                        const Verdict& verdict, std::span<const CellSource> sources) {
  if (!verdict.closest) return {};
  Doubts doubts(name, column, *verdict.closest, sources);
  if (verdict.reading == Reading::Text) {
    doubts.about_text();
  } else {
    doubts.about_values(verdict.meaning);
  }
  return std::move(doubts.warnings);
}

}  // namespace clscope
