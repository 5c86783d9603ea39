#include "engine/import/cells/typed_columns.h"

#include <fmt/format.h>

#include <atomic>
#include <numeric>
#include <unordered_map>

#include "engine/import/cells/column_builder.h"
#include "engine/import/cells/row_sieve.h"
#include "engine/import/problems.h"
#include "engine/job/parallel.h"
#include "engine/system/memory/free_memory.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

class TableBuilder {
 public:
  // `sieve`, if given, is shown every block.
  TableBuilder(std::span<const CellSource> sources, const Progress& progress, RowSieve* sieve = nullptr)
      : sources_(sources), progress_(progress), sieve_(sieve) {
    for (const CellSource& source : sources) told_by_case_.merge(names_told_by_case(source.columns));
  }

  // Nothing if the other columns may bear on these: by their decimal mark or order of dates, or by showing
  // that a row is a total.
  std::optional<LoadedColumns> build_wanted(ImportOptions& detected) {
    skips_columns_ = true;
    LoadedColumns loaded = read();
    if (sieve_ != nullptr && sieve_->has_labelled_rows(blocks_)) return std::nullopt;
    for (const auto& [name, entry] : entries_) {
      for (std::size_t source = 0; source < sources_.size(); ++source) {
        const Tallies* tallies = entry.builder->tallies(source);
        if (tallies != nullptr && depends_on_locale(*tallies)) return std::nullopt;
      }
    }
    const CellSource& first = sources_.front();
    for (std::size_t i = 0; i < first.columns.size(); ++i) {
      if (!wants(first, i)) loaded.unread_columns.push_back(first.columns[i]);
    }
    return settle(std::move(loaded), detected);
  }

  LoadedColumns build(ImportOptions& detected) { return settle(read(), detected); }

  const std::map<BlockKey, std::size_t>& blocks() const { return blocks_; }

 private:
  bool wants(const CellSource& source, std::size_t column) const {
    return !skips_columns_ || column >= source.columns.size() ||
           may_be_named(source.columns[column], source.options.only_columns);
  }

  LoadedColumns read() {
    LoadedColumns loaded;
    for (std::size_t source = 0; source < sources_.size(); ++source)
      append(loaded.warnings, read_all(source));
    return loaded;
  }

  LoadedColumns settle(LoadedColumns loaded, ImportOptions& detected) {
    const std::vector<ColumnBuilder*> columns = kept_columns(loaded.warnings);
    std::vector<LocaleGuess> locales;
    for (std::size_t source = 0; source < sources_.size(); ++source) {
      std::vector<const Tallies*> tallies;
      for (const ColumnBuilder* column : columns) {
        const Tallies* own = column->tallies(source);
        if (own != nullptr && !column->is_in_doubt(source, sources_[source])) tallies.push_back(own);
      }
      locales.emplace_back(LocaleGuess::of(sources_[source])).learn(tallies);
    }
    for (ColumnBuilder* column : columns) append(loaded.warnings, column->decide(locales, sources_));
    for (std::size_t source = 0; source < sources_.size(); ++source) read_again(source, columns);

    loaded.file_ends.resize(sources_.size());
    for (const auto& [key, rows] : blocks_) {
      loaded.rows += rows;
      loaded.file_ends[key.first] += rows;
    }
    std::partial_sum(loaded.file_ends.begin(), loaded.file_ends.end(), loaded.file_ends.begin());
    for (ColumnBuilder* column : columns) {
      progress_.report("Sorting texts");
      column->note_conventions(detected);
      if (column->composed_accents()) loaded.warnings.push_back(joined_accents_warning(column->name()));
      loaded.columns.push_back(column->finish(blocks_, progress_));
    }
    return loaded;
  }

  // Columns are in the order of their first appearance, whichever thread got there first.
  using Appearance = std::tuple<std::size_t, std::uint64_t, std::size_t>;
  struct Entry {
    Appearance appearance{~std::size_t{0}, 0, 0};
    std::atomic<bool> is_nested = false;
    std::unique_ptr<ColumnBuilder> builder;
  };

  static void append(std::vector<ImportWarning>& all, const std::vector<ImportWarning>& more) {
    all.insert(all.end(), more.begin(), more.end());
  }

  Entry& entry_of(std::string_view name, const Appearance& appearance) {
    const CellSource& source = sources_[std::get<0>(appearance)];
    const std::scoped_lock lock(mutex_);
    // Files may spell a name in another case, unless that tells two columns apart.
    const std::string lower = lower_case(name);
    Entry& entry = entries_[has_header_ && !told_by_case_.contains(lower) ? lower : std::string(name)];
    require_few_columns(entries_.size(), source.name, has_header_ ? "" : name);
    if (!entry.builder) entry.builder = std::make_unique<ColumnBuilder>(std::string(name), source);
    entry.appearance = std::min(entry.appearance, appearance);
    return entry;
  }

  std::vector<ImportWarning> read_all(std::size_t index) {
    const CellSource& source = sources_[index];
    for (std::size_t i = 0; i < source.columns.size(); ++i) {
      if (wants(source, i)) entry_of(source.columns[i], {index, 0, i});
    }
    std::atomic<std::uint64_t> stored = 0;
    std::atomic<std::uint64_t> blocks = 0;
    const auto add = [&](const CellBlock& block) {
      if (sieve_ != nullptr) sieve_->note_labels(index, block);
      for (std::size_t i = 0; i < block.columns; ++i) {
        progress_.throw_if_cancelled();
        if (!wants(source, i)) continue;
        const CellColumn column = block.column(i);
        Entry& entry = entry_of(column.name, {index, block.index, i});
        if (column.is_nested) entry.is_nested = true;
        stored += entry.builder->add(index, block, column, source);
      }
      const std::scoped_lock lock(mutex_);
      blocks_[{index, block.index}] = block.lines.size();
    };
    const auto advance = [&](double fraction) {
      report("Reading", index, fraction);
      // What the rest of the file will take is known long before memory runs out.
      constexpr std::uint64_t kBlocksPerCheck = 64;
      constexpr std::uint64_t kHeadroom = 64 << 20;
      if (++blocks % kBlocksPerCheck != 0 || fraction <= 0) return;
      require_memory(kHeadroom +
                     static_cast<std::uint64_t>(static_cast<double>(stored) * (1 - fraction) / fraction));
    };
    return source.read(
        {[](std::uint64_t) { return true; }, add, advance, source.options.first_rows_only ? 0 : UINT64_MAX});
  }

  void read_again(std::size_t index, const std::vector<ColumnBuilder*>& columns) {
    std::map<std::uint64_t, std::vector<const ColumnBuilder*>> wanted;
    for (auto at = blocks_.lower_bound({index, 0}); at != blocks_.end() && at->first.first == index; ++at) {
      for (const ColumnBuilder* column : columns) {
        if (column->needs_again(at->first)) wanted[at->first.second].push_back(column);
      }
    }
    if (wanted.empty()) return;
    const CellSource& source = sources_[index];
    const auto add = [&](const CellBlock& block) {
      if (block.lines.size() != blocks_.at({index, block.index}))
        refuse(source.name + " changed while it was being read.");
      const std::vector<const ColumnBuilder*>& stale = wanted.at(block.index);
      for (std::size_t i = 0; i < block.columns; ++i) {
        if (!wants(source, i)) continue;
        const CellColumn column = block.column(i);
        ColumnBuilder& builder = *entry_of(column.name, {index, block.index, i}).builder;
        if (std::find(stale.begin(), stale.end(), &builder) != stale.end())
          builder.add(index, block, column, source);
      }
    };
    source.read({[&](std::uint64_t block) { return wanted.contains(block); }, add,
                 [&](double fraction) { report("Settling types", index, fraction); },
                 wanted.rbegin()->first});
  }

  std::vector<ColumnBuilder*> kept_columns(std::vector<ImportWarning>& warnings) const {
    std::map<Appearance, const Entry*> in_order;
    for (const auto& [name, entry] : entries_) in_order[entry.appearance] = &entry;
    std::vector<ColumnBuilder*> columns;
    for (const auto& [appearance, entry] : in_order) {
      const auto& [source, block, position] = appearance;
      const CellSource& first = sources_[source];
      const bool unnamed =
          !first.columns.empty() && (position >= first.columns.size() || first.unnamed[position]);
      // A field that is null in some rows and an object in others has its values in further columns.
      const auto is_within = [start = entry->builder->name() + '.'](const auto& other) {
        return other.first.starts_with(start);
      };
      if (!has_header_ && !entry->is_nested && entry->builder->all_null() &&
          std::ranges::any_of(entries_, is_within))
        continue;
      if (entry->is_nested) {
        warnings.push_back(nested_column_warning(entry->builder->name()));
      } else if (!unnamed || !entry->builder->all_null()) {
        columns.push_back(entry->builder.get());
      }
    }
    return columns;
  }

  void report(std::string_view stage, std::size_t source, double fraction) const {
    progress_.report(stage, (static_cast<double>(source) + fraction) / static_cast<double>(sources_.size()));
  }

  std::span<const CellSource> sources_;
  const Progress& progress_;
  RowSieve* sieve_;
  bool skips_columns_ = false;
  bool has_header_ =
      std::ranges::any_of(sources_, [](const CellSource& source) { return !source.columns.empty(); });
  std::set<std::string> told_by_case_;
  std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  std::map<BlockKey, std::size_t> blocks_;
};

void add_values_as_cells(const ColumnSource& column, std::uint64_t index, std::uint64_t first_row,
                         std::size_t rows, const CellSink& sink) {
  std::vector<std::int64_t> ordinals(rows);
  std::vector<std::uint8_t> present(rows, 1);
  column.read(first_row, ordinals, present);
  std::vector<std::string> texts(rows);
  std::vector<std::string_view> cells(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    if (present[i] == 0) continue;
    texts[i] = to_text(
        value_of_ordinal(column.ordinal(ordinals[i]), column.type, column.scale, column.dictionary.get()));
    if (present[i] == kNegativeZero) texts[i].insert(0, 1, '-');
    cells[i] = texts[i];
  }
  std::vector<std::uint32_t> lines(rows);
  std::iota(lines.begin(), lines.end(), 0);
  sink.add({index, first_row + 1, lines, true, 1, [&](std::size_t) {
              return CellColumn{column.name, cells};
            }});
}

}  // namespace

LoadedColumns typed_columns(std::span<const CellSource> sources, ImportOptions& detected,
                            const Progress& progress) {
  const ImportOptions& options = sources.front().options;
  const bool keeps_totals = options.keep_totals.value_or(false) || options.first_rows_only;
  if (options.only_columns &&
      std::ranges::none_of(sources, [](const CellSource& source) { return source.columns.empty(); })) {
    RowSieve labels;
    if (auto some = TableBuilder(sources, progress, keeps_totals ? nullptr : &labels).build_wanted(detected))
      return std::move(*some);
  }
  if (keeps_totals) return TableBuilder(sources, progress).build(detected);
  RowSieve sieve;
  TableBuilder builder(sources, progress, &sieve);
  const ImportOptions detected_before = detected;
  LoadedColumns loaded = builder.build(detected);
  // A label may have made a column text, and a mean may have given it decimals, so all is decided again.
  if (sieve.judge(loaded, builder.blocks(), sources)) {
    loaded = {};
    std::vector<CellSource> sieved(sources.begin(), sources.end());
    for (std::size_t i = 0; i < sieved.size(); ++i)
      sieved[i].read = [&, i](const CellSink& sink) {
        return sources[i].read(sieve.without_summaries(i, sink));
      };
    loaded = TableBuilder(sieved, progress).build(detected = detected_before);
  }
  std::ranges::copy(sieve.warnings(), std::back_inserter(loaded.warnings));
  return loaded;
}

ColumnSource retyped_column(const ColumnSource& column, std::uint64_t rows, const ImportOptions& options,
                            std::vector<ImportWarning>& warnings, const Progress& progress) {
  constexpr std::uint64_t kBlockRows = 16'384;
  CellSource source{column.name, "row", options, {column.name}, {false}};
  if (column.type != Type::Text) source.options.decimal_mark = '.';
  source.read = [&](const CellSink& sink) {
    for_each_in_parallel(
        (rows + kBlockRows - 1) / kBlockRows, progress, "Converting", [&](std::uint64_t index) {
          const std::uint64_t first = index * kBlockRows;
          if (sink.wants(index))
            add_values_as_cells(column, index, first, std::min(kBlockRows, rows - first), sink);
        });
    return std::vector<ImportWarning>{};
  };
  ImportOptions detected;
  LoadedColumns loaded = TableBuilder({&source, 1}, progress).build(detected);
  warnings.insert(warnings.end(), loaded.warnings.begin(), loaded.warnings.end());
  if (loaded.columns.front().unit.empty()) loaded.columns.front().unit = column.unit;
  return std::move(loaded.columns.front());
}

}  // namespace clscope
