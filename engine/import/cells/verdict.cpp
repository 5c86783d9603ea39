#include "engine/import/cells/verdict.h"

#include <bit>
#include <tuple>

namespace clscope {
namespace {

using namespace trait;

Reading rival_of(Reading reading) {
  if (is_number(reading))
    return reading == Reading::PointNumber ? Reading::CommaNumber : Reading::PointNumber;
  return reading == Reading::DayFirst ? Reading::MonthFirst : Reading::DayFirst;
}

bool fits_and_depends(const Tally& tally) { return tally.misfits == 0 && tally.has(kDepends); }

Reading favoured_time(const ColumnFacts& column) {
  const bool dotted = column.tallies[Reading::DayFirst].has(kDotted);
  return dotted && !column.locale.time_is_given ? Reading::DayFirst : column.locale.time;
}

Reading favoured_number(const ColumnFacts& column) {
  // Without a sign that the file is European, 1.234 has a decimal point even between semicolons.
  const bool has_points = column.tallies[Reading::PointNumber].has(kFraction);
  return has_points && !column.locale.number_is_known ? Reading::PointNumber : column.locale.number;
}

auto rank_of(const ColumnFacts& column, Reading reading) {
  const Tally& tally = column.tallies[reading];
  return std::tuple(column.rules.allows(reading, column.options), tally.misfits == 0, tally.fits,
                    reading == favoured_number(column) || reading == favoured_time(column));
}

std::optional<Reading> closest_reading(const ColumnFacts& column) {
  std::optional<Reading> best;
  for (const Reading reading : kValueReadings) {
    if (!column.rules.allows(reading, column.options)) continue;
    // A sensor that is not there gives [N/A] in every row.
    const Tally& tally = column.tallies[reading];
    const bool is_unmeasured =
        column.rules.has_unit && is_number(reading) && tally.traits == kMarker && !tally.given_up;
    if (!column.rules.type && tally.fits == 0 && !is_unmeasured) continue;
    if (!best || rank_of(column, reading) > rank_of(column, *best)) best = reading;
  }
  return best;
}

// A column of F alone, or of NO, is text.
bool is_surely_boolean(const Tally& tally) {
  return tally.has(kWord) ||
         (tally.has(kTrue) && tally.has(kFalse) && !(tally.has(kYesNo) && tally.has(kTrueFalseLetter)));
}

}  // namespace

LocaleGuess LocaleGuess::of(const CellSource& source) {
  const ImportOptions& options = source.options;
  LocaleGuess locale{.number_is_known = options.decimal_mark.has_value(),
                     .time_is_given = options.date_order.has_value(),
                     .habits = source.habits};
  if (options.decimal_mark.value_or(options.separator == ';' ? ',' : '.') == ',')
    locale.number = Reading::CommaNumber;
  if (options.date_order == DateOrder::DayFirst) locale.time = Reading::DayFirst;
  if (options.date_order == DateOrder::YearFirst) locale.time = Reading::YearFirst;
  return locale;
}

void LocaleGuess::learn(std::span<const Tallies* const> columns) {
  const auto shown = [&](Reading reading) {
    return std::any_of(columns.begin(), columns.end(), [&](const Tallies* tallies) {
      return fits_and_depends((*tallies)[reading]) && (*tallies)[rival_of(reading)].misfits > 0;
    });
  };
  if (!number_is_known && shown(Reading::PointNumber) != shown(Reading::CommaNumber)) {
    number = shown(Reading::PointNumber) ? Reading::PointNumber : Reading::CommaNumber;
    number_is_known = true;
  }
  if (time_is_given) return;
  if (shown(Reading::DayFirst) != shown(Reading::MonthFirst)) {
    time = shown(Reading::DayFirst) ? Reading::DayFirst : Reading::MonthFirst;
  } else if (number == Reading::CommaNumber) {
    time = Reading::DayFirst;
  }
}

Reading best_related(const ColumnFacts& column, Reading reading) {
  std::optional<Reading> best;
  for (const Reading other : kValueReadings) {
    if (are_related(other, reading) && (!best || rank_of(column, other) > rank_of(column, *best)))
      best = other;
  }
  return best.value_or(reading);
}

bool is_ambiguous(const Tallies& tallies, Reading chosen) {
  const Tally& rival = tallies[rival_of(chosen)];
  return tallies[chosen].has(kDepends) && rival.has(kDepends) && rival.fits == tallies[chosen].fits;
}

bool depends_on_locale(const Tallies& tallies) {
  for (const Reading one : kValueReadings) {
    for (const Reading other : kValueReadings) {
      if (one != other && are_related(one, other) && tallies[one].has(kDepends) && tallies[one].fits > 0 &&
          tallies[one].fits == tallies[other].fits)
        return true;
    }
  }
  return false;
}

bool has_mixed_units(const Tally& tally) {
  return std::popcount(tally.traits & kUnits) > 1 || (tally.has(kPercent) && tally.has(kNoUnit)) ||
         (tally.has(kMeasured) && (tally.clues.lacks_unit || common_unit(tally.units) == nullptr));
}

bool is_said_to_be_text(const ColumnFacts& column, Reading reading) {
  // JSON has no other way to write a date, or a number with its unit.
  const bool needs_quotes = !column.options.separator && column.tallies[reading].has(kMeasured);
  return column.only_strings && column.tallies[reading].fits > 0 && !is_time(reading) && !needs_quotes &&
         !column.rules.lenient;
}

Verdict verdict_on(const ColumnFacts& column) {
  Verdict verdict{.closest = closest_reading(column)};
  if (!verdict.closest) return verdict;
  const Reading reading = *verdict.closest;
  const Tally& tally = column.tallies[reading];
  if (!column.rules.type) {
    if (tally.misfits > 0 && !column.rules.lenient) return verdict;
    if (is_said_to_be_text(column, reading)) return verdict;
    if (lookalike_of(column, reading).value_or(Lookalike{.stays_text = false}).stays_text) return verdict;
    if (tally.has(kLeadingZero) || has_mixed_units(tally)) return verdict;
    if (reading == Reading::Boolean && !is_surely_boolean(tally)) return verdict;
  }
  if (const std::optional<Meaning> meaning = tally.meaning(reading, column.rules.type)) {
    verdict.reading = reading;
    verdict.meaning = *meaning;
  }
  return verdict;
}

}  // namespace clscope
