// Tables that the host computes once and row programs index: functions of a dictionary or of a day.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <span>
#include <string>

#include "engine/query/scalar/expression.h"
#include "engine/table/table.h"

namespace clscope::query {

using DictionaryPtr = std::shared_ptr<const Dictionary>;

struct Lookup;
using LookupPtr = std::shared_ptr<const Lookup>;

struct Lookup {
  std::vector<std::int64_t> values;  // never empty
  Range range;                       // of the values
  DictionaryPtr dictionary;          // if the values are codes of texts
  LookupPtr second;                  // what it holds depends on the kind of table
  std::string failure;               // why an entry has no value
};

// Remembers the latest tables, up to a limit on their number and size.
class LookupCache {
 public:
  // `function`'s first operand is a text of `dictionary`. Where some texts fail, `second` is 1 for them.
  LookupPtr over_texts(const Expression& function, const DictionaryPtr& dictionary);
  // `function`'s operand takes each ordinal of `inputs`.
  LookupPtr over_ordinals(const Expression& function, Range inputs);
  // The codes for which a predicate on a text is true.
  Ranges matching_codes(const Expression& predicate, const DictionaryPtr& dictionary);

  DictionaryPtr single_text(const std::string& text);
  DictionaryPtr merged(const DictionaryPtr& left, const DictionaryPtr& right);
  // Each text's code in `to`; -1 where it has none.
  LookupPtr translation(const DictionaryPtr& from, const DictionaryPtr& to);

  // The least float with each value of the leading `bits` planes; `second` has the greatest.
  LookupPtr float_edges(const TablePtr& table, int column, int bits);

  // The same for the codes of a column on a scale.
  LookupPtr scale_edges(const TablePtr& table, int column, int bits);
  // The low halves of a column's wide ordinals; `second` has the high ones.
  LookupPtr wide_halves(const std::shared_ptr<const std::vector<Int128>>& ordinals);

  // What `make` gives, or gave before for that key and the addresses of those sources, which are kept alive.
  LookupPtr remembered(std::string key, std::vector<std::shared_ptr<const void>> sources,
                       const std::function<Lookup()>& make);

  std::uint64_t bytes() const { return bytes_; }
  void clear();

 private:
  struct Entry {
    std::string key;
    std::vector<std::shared_ptr<const void>> sources;  // whose addresses are part of the key
    LookupPtr lookup;
  };

  std::list<Entry> entries_;  // the latest first
  std::uint64_t bytes_ = 0;
};

// Sets the range, and gives a table without values a 0.
Lookup lookup_of(std::vector<std::int64_t> values);

// The least and greatest float whose leading `bits` planes, at most the position's, spell `prefix`.
std::pair<double, double> float_prefix_ends(const Column& column, int bits, std::uint64_t prefix);

}  // namespace clscope::query
