#include "engine/import/cells/column_builder.h"

#include <fmt/format.h>

#include <deque>
#include <set>

#include "engine/import/cells/clock_times.h"
#include "engine/import/cells/long_numbers.h"
#include "engine/import/cells/number_text.h"
#include "engine/import/problems.h"
#include "engine/import/store/stored_column.h"
#include "engine/table/accents.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

struct Values {
  explicit Values(std::size_t rows) : values(rows), present(rows) {}
  std::vector<std::int64_t> values;
  std::vector<std::uint8_t> present;
};

bool is_neutral(const Tally& tally) { return !tally.has(trait::kDepends | trait::kMisfit); }

std::string_view unit_under(const std::string& name, const CellSource& source) {
  if (source.units.empty()) return {};
  const std::size_t index = std::ranges::find(source.columns, name) - source.columns.begin();
  return index < source.units.size() ? std::string_view(source.units[index]) : std::string_view();
}

bool is_null_cell(std::string_view cell) { return cell.data() == nullptr; }

}  // namespace

ColumnBuilder::ColumnBuilder(std::string name, const CellSource& source)
    : name_(std::move(name)), composes_(!source.options.text_as_written.value_or(false)) {
  rules_.hint = hint_in(name_);
  rules_.has_unit = !unit_under(name_, source).empty() || !unit_in_name(name_).empty();
  for (const auto& [column, type] : source.options.types) {
    if (names_column(column, name_, source.columns)) rules_.type = type;
  }
  for (const std::string& column : source.options.lenient_columns)
    rules_.lenient |= names_column(column, name_, source.columns);
}

std::size_t ColumnBuilder::add(std::size_t source, const CellBlock& block, const CellColumn& column,
                               const CellSource& file) {
  const ImportOptions& options = file.options;
  for (const std::string& text : options.null_texts) {
    std::replace(column.cells.begin(), column.cells.end(), std::string_view(text), std::string_view());
  }
  if (std::all_of(column.cells.begin(), column.cells.end(), is_null_cell)) return 0;
  const BlockColumn cells{column.cells, block, source, options, rules_};
  Stored stored = verdict_ ? store(cells, files_.at(source).reading)
                           : survey(cells, column.only_strings, LocaleGuess::of(file));
  const std::size_t bytes = stored.piece.bytes();
  const std::scoped_lock lock(mutex_);
  stored_[{source, block.index}] = std::move(stored);
  return bytes;
}

ColumnBuilder::Stored ColumnBuilder::survey(const BlockColumn& column, bool only_strings,
                                            const LocaleGuess& locale) {
  Tallies found;
  std::array<std::optional<Piece>, kValueReadings.size()> pieces;
  Values scratch(column.cells.size());
  std::optional<Reading> previous;
  for (const Reading reading : kValueReadings) {
    if (!rules_.allows(reading, column.options)) continue;
    if (previous && are_related(*previous, reading) && is_neutral(found[*previous])) {
      found[reading] = found[*previous];
      continue;
    }
    previous = reading;
    const Tally& tally = found[reading] = read_cells(column, reading, scratch.values, scratch.present);
    const std::optional<Meaning> meaning = tally.meaning(reading, rules_.type);
    if (meaning && (tally.misfits == 0 || rules_.lenient)) {
      pieces[static_cast<std::size_t>(reading)].emplace(*meaning, scratch.values, scratch.present);
    }
  }

  std::unique_lock lock(mutex_);
  Tallies& tallies = files_[column.source].tallies;
  for (const Reading reading : kValueReadings) tallies[reading].merge(found[reading]);
  only_strings_ &= only_strings;
  const Reading likeliest = verdict_on({tallies, rules_, column.options, locale, only_strings_}).reading;
  lock.unlock();

  if (likeliest == Reading::Text) return {store_texts(column)};
  for (const Reading reading : kValueReadings) {
    std::optional<Piece>& piece = pieces[static_cast<std::size_t>(reading)];
    const bool neutral = is_neutral(found[reading]);
    if (piece && (reading == likeliest || (neutral && are_related(reading, likeliest))))
      return {std::move(*piece), reading, neutral, common_unit(found[reading].units),
              found[reading].has(trait::kMeasured)};
  }
  return {store_texts(column)};
}

ColumnBuilder::Stored ColumnBuilder::store(const BlockColumn& column, Reading reading) {
  if (reading == Reading::Text) return {store_texts(column)};
  if (has_long_numbers_) return {store_long_numbers(column, reading), reading};
  // Integers too long for this block alone have their place in a column of floats.
  ColumnRules rules = rules_;
  if (verdict_ && verdict_->meaning.type == Type::Float) rules.type = Type::Float;
  Values scratch(column.cells.size());
  const Tally tally = read_cells({column.cells, column.block, column.source, column.options, rules}, reading,
                                 scratch.values, scratch.present);
  return {Piece(tally.meaning(reading, rules.type).value_or(Meaning{}), scratch.values, scratch.present),
          reading};
}

Piece ColumnBuilder::store_long_numbers(const BlockColumn& column, Reading reading) {
  std::vector<std::string> numbers(column.cells.size());
  std::vector<std::string_view> cells(numbers.size());
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (column.cells[row].empty()) continue;
    const Value number = parse_long_number(column.cells[row], reading == Reading::PointNumber ? '.' : ',');
    if (is_null(number)) continue;
    // The exponent marks a float as one.
    const auto* rounded = std::get_if<double>(&number);
    cells[row] = numbers[row] = rounded != nullptr ? fmt::format("{:.16e}", *rounded) : to_text(number);
  }
  return store_texts({cells, column.block, column.source, column.options, column.rules});
}

Piece ColumnBuilder::store_texts(const BlockColumn& column) {
  std::span<const std::string_view> texts = column.cells;
  std::vector<std::string_view> tidied;
  std::deque<std::string> composed;
  Values scratch(texts.size());
  const bool may_compose = !column.block.is_ascii && composes_;
  for (std::size_t row = 0; row < texts.size(); ++row) {
    scratch.present[row] = is_null_cell(texts[row]) ? 0 : 1;
    if (!may_compose) continue;
    if (std::optional<std::string> text = clscope::composed_accents(texts[row])) {
      if (tidied.empty()) tidied.assign(texts.begin(), texts.end());
      tidied[row] = composed.emplace_back(std::move(*text));
    }
  }
  {
    const std::scoped_lock lock(mutex_);
    if (!pool_) pool_ = std::make_shared<TextPool>();
    composed_accents_ |= !composed.empty();
  }
  pool_->intern(tidied.empty() ? texts : tidied, scratch.values);
  return {Meaning{}, scratch.values, scratch.present};
}

const Tallies* ColumnBuilder::tallies(std::size_t source) const {
  const auto found = files_.find(source);
  return found == files_.end() ? nullptr : &found->second.tallies;
}

bool ColumnBuilder::is_in_doubt(std::size_t source, const CellSource& file) const {
  const LocaleGuess locale = LocaleGuess::of(file);
  const ColumnFacts facts{files_.at(source).tallies, rules_, file.options, locale};
  const std::optional<Reading> closest = verdict_on(facts).closest;
  return closest && lookalike_of(facts, *closest);
}

// That of the cells, else that of the row of units, else the one in the name.
std::string ColumnBuilder::unit_of(const Tally& tally, std::span<const CellSource> sources) const {
  if (tally.has(trait::kUnits)) {
    if (has_mixed_units(tally)) return {};
    return tally.has(trait::kMeasured) ? common_unit(tally.units)->name : std::string(sign_of(tally.traits));
  }
  std::string unit;
  for (const CellSource& source : sources) {
    const std::string_view own = unit_under(name_, source);
    if (own.empty()) continue;
    if (!unit.empty() && unit != own) {
      refuse(
          fmt::format("Column {} is in {} in {}, and in {} in an earlier file, so they cannot be one table.",
                      excerpt(name_), excerpt(own), source.name, excerpt(unit)));
    }
    unit = own;
  }
  return unit.empty() ? std::string(unit_in_name(name_)) : unit;
}

// Related readings get the same tally: that of each file read in the way that suits it.
Tallies ColumnBuilder::tallies_of_all(std::span<const LocaleGuess> locales,
                                      std::span<const CellSource> sources) const {
  if (sources.size() == 1 && !files_.empty()) return files_.begin()->second.tallies;
  Tallies all;
  for (const auto& [source, file] : files_) {
    const ColumnFacts facts{file.tallies, rules_, sources[source].options, locales[source]};
    for (const Reading reading : kValueReadings)
      all[reading].merge(file.tallies[best_related(facts, reading)]);
  }
  return all;
}

std::vector<ImportWarning> ColumnBuilder::decide(std::span<const LocaleGuess> locales,
                                                 std::span<const CellSource> sources) {
  const Tallies all = tallies_of_all(locales, sources);
  const ColumnFacts whole{all, rules_, sources.front().options, locales.front(), only_strings_};
  verdict_ = verdict_on(whole);
  std::vector<ImportWarning> warnings;
  may_pad_times_ = verdict_->reading == Reading::Text && !rules_.type && composes_ &&
                   !(only_strings_ && whole.options.separator);
  if (verdict_->reading != Reading::Text) {
    pool_.reset();
    const Tally& tally = all[verdict_->reading];
    has_long_numbers_ = verdict_->meaning.type == Type::Float && !rules_.type &&
                        tally.has(trait::kLongDigits) && tally.units.size() <= 1;
    rules_.units = tally.units;
    if (is_number(verdict_->reading)) unit_ = unit_of(tally, sources);
    rules_.keeps_nanoseconds = verdict_->meaning.scale > 0;
    std::set<Reading> doubted;
    for (auto& [source, file] : files_) {
      const ColumnFacts facts{file.tallies, rules_, sources[source].options, locales[source]};
      file.reading = best_related(facts, verdict_->reading);
      const std::optional<ImportWarning> doubt = doubt_about_convention(name_, facts, file.reading, sources);
      if (doubt && doubted.insert(file.reading).second) warnings.push_back(*doubt);
    }
  }
  std::ranges::move(doubts_about(name_, whole, *verdict_, sources), std::back_inserter(warnings));
  return warnings;
}

void ColumnBuilder::note_conventions(ImportOptions& detected) const {
  if (!files_.contains(0)) return;
  const auto& [tallies, reading] = files_.at(0);
  if (reading == Reading::Text || !tallies[reading].has(trait::kDepends)) return;
  if (is_number(reading) && !detected.decimal_mark)
    detected.decimal_mark = reading == Reading::PointNumber ? '.' : ',';
  if (is_time(reading) && !detected.date_order) detected.date_order = date_order_of(reading);
}

bool ColumnBuilder::needs_again(const BlockKey& key) const {
  const auto found = stored_.find(key);
  if (found == stored_.end() || !verdict_) return false;
  const Stored& stored = found->second;
  const Reading reading = files_.at(key.first).reading;
  const bool is_too_fine = is_time(stored.reading) && stored.piece.meaning().scale > verdict_->meaning.scale;
  const bool is_in_other_unit =
      stored.has_units && (stored.unit == nullptr || stored.unit != common_unit(rules_.units));
  if (has_long_numbers_ || is_too_fine || is_in_other_unit) return true;
  return stored.reading != reading && !(stored.neutral && are_related(stored.reading, reading));
}

ColumnSource ColumnBuilder::finish(const std::map<BlockKey, std::size_t>& blocks, const Progress& progress) {
  std::vector<Piece> pieces;
  pieces.reserve(blocks.size());
  for (const auto& [key, rows] : blocks) {
    const auto found = stored_.find(key);
    pieces.push_back(found == stored_.end() ? Piece(rows) : std::move(found->second.piece));
  }
  stored_.clear();
  const Meaning meaning = has_long_numbers_ ? Meaning{} : verdict_.value_or(Verdict{}).meaning;
  ColumnSource source = stored_column(name_, meaning, std::move(pieces), std::move(pool_), progress);
  if (has_long_numbers_) source = long_numbers(source);
  if (may_pad_times_) source = padded_clock_times(source, rules_.hint == NameHint::Time).value_or(source);
  source.unit = unit_;
  source.composed = composes_ && source.type == Type::Text;
  return source;
}

}  // namespace clscope
