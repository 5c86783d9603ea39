// Collects one column from blocks of cells. Each block is stored in the way that is likeliest so far; a
// block that the final verdict reads in another way is asked for again.
#pragma once

#include <map>
#include <mutex>

#include "engine/import/cells/verdict.h"
#include "engine/import/store/text_pool.h"
#include "engine/table/encode.h"

namespace clscope {

// The source and the block within it.
using BlockKey = std::pair<std::size_t, std::uint64_t>;

class ColumnBuilder {
 public:
  ColumnBuilder(std::string name, const CellSource& source);

  // Safe from several threads. Returns the bytes that it stored.
  std::size_t add(std::size_t source, const CellBlock& block, const CellColumn& column,
                  const CellSource& file);

  const std::string& name() const { return name_; }
  // Null for a source that gave it no value.
  const Tallies* tallies(std::size_t source) const;
  // Whether its cells in that source may be something else than the numbers or dates that they look like.
  bool is_in_doubt(std::size_t source, const CellSource& file) const;
  bool all_null() const { return files_.empty(); }
  bool composed_accents() const { return composed_accents_; }

  // After the last add() of the first pass. Later calls of add() follow this verdict.
  // `locales` has one for each source.
  std::vector<ImportWarning> decide(std::span<const LocaleGuess> locales,
                                    std::span<const CellSource> sources);
  void note_conventions(ImportOptions& detected) const;
  bool needs_again(const BlockKey& key) const;

  // `blocks` has the rows of every block of the table.
  ColumnSource finish(const std::map<BlockKey, std::size_t>& blocks, const Progress& progress);

 private:
  struct Stored {
    Piece piece;
    Reading reading = Reading::Text;
    bool neutral = false;                   // the related readings give the same values
    const MeasurementUnit* unit = nullptr;  // that its numbers are in
    bool has_units = false;
  };

  // Files share a column's type, but each has its own decimal mark and order of day and month.
  struct InFile {
    Tallies tallies;
    Reading reading = Reading::Text;
  };

  Tallies tallies_of_all(std::span<const LocaleGuess> locales, std::span<const CellSource> sources) const;
  std::string unit_of(const Tally& tally, std::span<const CellSource> sources) const;
  Stored survey(const BlockColumn& column, bool only_strings, const LocaleGuess& locale);
  Stored store(const BlockColumn& column, Reading reading);
  Piece store_long_numbers(const BlockColumn& column, Reading reading);
  Piece store_texts(const BlockColumn& column);

  std::string name_;
  ColumnRules rules_;
  std::optional<Verdict> verdict_;
  bool has_long_numbers_ = false;
  bool may_pad_times_ = false;
  std::string unit_;

  std::mutex mutex_;
  std::map<std::size_t, InFile> files_;
  bool only_strings_ = true;
  bool composes_ = true;
  bool composed_accents_ = false;
  std::map<BlockKey, Stored> stored_;
  std::shared_ptr<TextPool> pool_;
};

}  // namespace clscope
