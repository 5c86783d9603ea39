// Decides a column's type from the tallies of all its rows, and words what is in doubt.
#pragma once

#include <span>

#include "engine/import/cells/reading.h"

namespace clscope {

// Which reading wins where two fit equally well.
struct LocaleGuess {
  Reading number = Reading::PointNumber;
  Reading time = Reading::MonthFirst;
  bool number_is_known = false;  // from the user or from another column
  bool time_is_given = false;    // by the user
  FileHabits habits;

  static LocaleGuess of(const CellSource& source);
  // Learns from the columns that fit in only one way.
  void learn(std::span<const Tallies* const> columns);
};

struct ColumnFacts {
  const Tallies& tallies;
  const ColumnRules& rules;
  const ImportOptions& options;
  const LocaleGuess& locale;
  bool only_strings = false;
};

struct Verdict {
  Reading reading = Reading::Text;
  Meaning meaning;
  std::optional<Reading> closest;  // of the readings other than text, if any cell fits one
};

Verdict verdict_on(const ColumnFacts& column);

// Of `reading` and those related to it, the one that suits the column best.
Reading best_related(const ColumnFacts& column, Reading reading);

// Where one file's decimal mark or order of day and month was a guess.
std::optional<ImportWarning> doubt_about_convention(const std::string& name, const ColumnFacts& column,
                                                    Reading reading, std::span<const CellSource> sources);

// Throws where the column cannot have the type that the user asked for.
std::vector<ImportWarning> doubts_about(const std::string& name, const ColumnFacts& column,
                                        const Verdict& verdict, std::span<const CellSource> sources);

// Whether both readings fit and give different values.
bool is_ambiguous(const Tallies& tallies, Reading chosen);

// Whether a LocaleGuess may decide how the column is read.
bool depends_on_locale(const Tallies& tallies);

// Whether the file has the cells as strings, and could have written them as values.
bool is_said_to_be_text(const ColumnFacts& column, Reading reading);

// Whether the signs on the numbers, such as $ and €, ms and W, or % and none, do not go together.
bool has_mixed_units(const Tally& tally);

}  // namespace clscope
