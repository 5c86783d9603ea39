#include "engine/query/plan/lookups.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "engine/query/scalar/evaluate.h"
#include "engine/query/scalar/text.h"

namespace clscope::query {
namespace {

constexpr std::size_t kMostEntries = 128;
constexpr std::uint64_t kMostBytes = std::uint64_t{1} << 30;

std::uint64_t bytes_of(const Lookup& lookup) {
  return lookup.values.size() * sizeof(std::int64_t) + (lookup.dictionary ? lookup.dictionary->bytes() : 0) +
         (lookup.second ? bytes_of(*lookup.second) : 0);
}

std::string key_of(const Expression& function) {
  std::string key =
      fmt::format("{} {} {} {} {} {} {}:{}", static_cast<int>(function.op), type_name(function.type),
                  function.scale, type_name(function.operand().type), function.operand().scale,
                  function.amount, function.text.size(), function.text);
  for (Expr operand : std::span(function.operands).subspan(1)) {
    const std::string text = to_text(operand->constant);
    key += fmt::format("{}:{}", text.size(), text);
  }
  return key;
}

Lookup codes_of_texts(const std::vector<std::string>& texts) {
  std::vector<std::string_view> sorted(texts.begin(), texts.end());
  std::sort(sorted.begin(), sorted.end());
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  auto dictionary = std::make_shared<Dictionary>();
  for (const std::string_view text : sorted) dictionary->append(text);
  std::vector<std::int64_t> codes;
  codes.reserve(texts.size());
  for (const std::string& text : texts)
    codes.push_back(static_cast<std::int64_t>(dictionary->lower_bound(text)));
  Lookup lookup = lookup_of(std::move(codes));
  lookup.dictionary = std::move(dictionary);
  return lookup;
}

Lookup tabulate(const Expression& function, std::size_t count,
                const std::function<Value(std::size_t)>& input) {
  const auto result = [&](std::size_t i) { return query::apply(function, std::array{input(i)}); };
  if (function.type == Type::Text) {
    std::vector<std::string> texts(count);
    for (std::size_t i = 0; i < count; ++i) texts[i] = std::get<std::string>(result(i));
    return codes_of_texts(texts);
  }
  std::vector<std::int64_t> values(count);
  std::vector<std::int64_t> failed(count);
  std::string failure;
  for (std::size_t i = 0; i < count; ++i) {
    try {
      const Int128 ordinal = ordinal_of(result(i));
      values[i] = static_cast<std::int64_t>(ordinal);
      if (values[i] != ordinal)
        throw Unsupported("a cast from text to more than 18 digits is not supported", function.offset);
    } catch (const Unsupported&) {
      throw;
    } catch (const Error& error) {
      failed[i] = 1;
      if (failure.empty()) failure = error.what();
    }
  }
  Lookup lookup = lookup_of(std::move(values));
  lookup.failure = failure;
  if (!failure.empty()) lookup.second = std::make_shared<Lookup>(lookup_of(std::move(failed)));
  return lookup;
}

Lookup pair_of_lookups(std::vector<std::int64_t> first, std::vector<std::int64_t> second) {
  Lookup lookup = lookup_of(std::move(first));
  lookup.second = std::make_shared<Lookup>(lookup_of(std::move(second)));
  return lookup;
}

Range codes_between(const Dictionary& dictionary, std::string_view first, std::string_view end) {
  return {dictionary.lower_bound(first), Int128{dictionary.lower_bound(end)} - 1};
}

}  // namespace

Lookup lookup_of(std::vector<std::int64_t> values) {
  if (values.empty()) values.push_back(0);
  const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
  const Range range{*least, *greatest};
  return {std::move(values), range};
}

std::pair<double, double> float_prefix_ends(const Column& column, int bits, std::uint64_t prefix) {
  if (column.position_bits == 0) return {column.finite_min, column.finite_max};
  const auto edge = [&](std::uint64_t at) {
    const auto position =
        static_cast<std::int64_t>(at << (column.position_bits - bits)) + column.position_base;
    return std::ldexp(static_cast<double>(position), column.position_exponent);
  };
  const double last = std::nextafter(edge(prefix + 1), -std::numeric_limits<double>::infinity());
  return {std::clamp(edge(prefix), column.finite_min, column.finite_max),
          std::clamp(last, column.finite_min, column.finite_max)};
}

LookupPtr LookupCache::remembered(std::string key, std::vector<std::shared_ptr<const void>> sources,
                                  const std::function<Lookup()>& make) {
  for (const auto& source : sources) key += fmt::format(" @{}", source.get());
  const auto known =
      std::find_if(entries_.begin(), entries_.end(), [&](const Entry& e) { return e.key == key; });
  if (known != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, known);
    return known->lookup;
  }
  auto lookup = std::make_shared<const Lookup>(make());
  entries_.push_front({std::move(key), std::move(sources), lookup});
  bytes_ += bytes_of(*lookup);
  while (entries_.size() > kMostEntries || (bytes_ > kMostBytes && entries_.size() > 1)) {
    bytes_ -= bytes_of(*entries_.back().lookup);
    entries_.pop_back();
  }
  return lookup;
}

void LookupCache::clear() {
  entries_.clear();
  bytes_ = 0;
}

LookupPtr LookupCache::over_texts(const Expression& function, const DictionaryPtr& dictionary) {
  return remembered(key_of(function), {dictionary}, [&] {
    return tabulate(function, dictionary->size(),
                    [&](std::size_t code) { return std::string((*dictionary)[code]); });
  });
}

LookupPtr LookupCache::over_ordinals(const Expression& function, Range inputs) {
  return remembered(fmt::format("{} {} {}", inputs.low, inputs.high, key_of(function)), {}, [&] {
    return tabulate(function, static_cast<std::size_t>(inputs.span()) + 1, [&](std::size_t i) {
      return value_of_ordinal(inputs.low + i, function.operand().type, function.operand().scale, nullptr);
    });
  });
}

Ranges LookupCache::matching_codes(const Expression& predicate, const DictionaryPtr& dictionary) {
  Ranges codes;
  const auto add_equal = [&](const std::string& text) {
    codes.push_back(codes_between(*dictionary, text, text + '\0'));
  };
  const std::size_t wildcard = predicate.text.find_first_of(std::string{kAnyCharacter, kAnyRun});
  if (predicate.op == Op::InTexts) {
    for (Expr text : std::span(predicate.operands).subspan(1)) add_equal(to_text(text->constant));
  } else if (predicate.op == Op::Less && predicate.operand(1).is_constant()) {
    codes.push_back(codes_between(*dictionary, "", to_text(predicate.operand(1).constant)));
  } else if (predicate.op == Op::Less) {
    codes.push_back({dictionary->lower_bound(to_text(predicate.operand(0).constant) + '\0'), kHighest});
  } else if (wildcard == std::string::npos) {
    add_equal(predicate.text);
  } else if (wildcard + 1 == predicate.text.size() && predicate.text.back() == kAnyRun) {
    // The wildcard's byte sorts after every character.
    codes.push_back(codes_between(*dictionary, predicate.text.substr(0, wildcard), predicate.text));
  } else {
    const LookupPtr matches = over_texts(predicate, dictionary);
    for (std::size_t code = 0; code < dictionary->size(); ++code) {
      if (matches->values[code] != 0) codes.push_back({code, code});
    }
  }
  return normalized(std::move(codes));
}

DictionaryPtr LookupCache::single_text(const std::string& text) {
  return remembered("text " + text, {}, [&] { return codes_of_texts({text}); })->dictionary;
}

DictionaryPtr LookupCache::merged(const DictionaryPtr& left, const DictionaryPtr& right) {
  if (left == right) return left;
  const auto merge = [&] {
    auto all = std::make_shared<Dictionary>();
    for (std::size_t l = 0, r = 0; l < left->size() || r < right->size();) {
      const bool from_left = r == right->size() || (l < left->size() && (*left)[l] <= (*right)[r]);
      const std::string_view text = from_left ? (*left)[l++] : (*right)[r++];
      if (all->size() == 0 || (*all)[all->size() - 1] != text) all->append(text);
    }
    return Lookup{.values = {0}, .dictionary = all->size() == left->size() ? left : all};
  };
  return remembered("merged", {left, right}, merge)->dictionary;
}

LookupPtr LookupCache::translation(const DictionaryPtr& from, const DictionaryPtr& to) {
  return remembered("translation", {from, to}, [&] {
    std::vector<std::int64_t> codes(from->size());
    for (std::size_t code = 0; code < from->size(); ++code) {
      const std::size_t place = to->lower_bound((*from)[code]);
      const bool found = place < to->size() && (*to)[place] == (*from)[code];
      codes[code] = found ? static_cast<std::int64_t>(place) : -1;
    }
    return lookup_of(std::move(codes));
  });
}

LookupPtr LookupCache::scale_edges(const TablePtr& table, int column, int bits) {
  return remembered(fmt::format("scale {} {}", column, bits), {table}, [&] {
    const Column& scaled = table->columns[column];
    std::vector<std::int64_t> lows(std::size_t{1} << bits);
    std::vector<std::int64_t> highs(lows.size());
    std::size_t previous = lows.size();
    for (std::size_t position = 0; position < scaled.position_codes->size(); ++position) {
      const Zone& codes = (*scaled.position_codes)[position];
      if (codes.low > codes.high) continue;
      const std::size_t prefix = position >> (scaled.position_bits - bits);
      if (std::exchange(previous, prefix) != prefix) lows[prefix] = static_cast<std::int64_t>(codes.low);
      highs[prefix] = static_cast<std::int64_t>(codes.high);
    }
    return pair_of_lookups(std::move(lows), std::move(highs));
  });
}

LookupPtr LookupCache::wide_halves(const std::shared_ptr<const std::vector<Int128>>& ordinals) {
  return remembered("halves", {ordinals}, [&] {
    std::vector<std::int64_t> lows;
    std::vector<std::int64_t> highs;
    for (const Int128 ordinal : *ordinals) {
      lows.push_back(static_cast<std::int64_t>(ordinal));
      highs.push_back(static_cast<std::int64_t>(ordinal >> 64));
    }
    return pair_of_lookups(std::move(lows), std::move(highs));
  });
}

LookupPtr LookupCache::float_edges(const TablePtr& table, int column, int bits) {
  return remembered(fmt::format("edges {} {}", column, bits), {table}, [&] {
    std::vector<std::int64_t> lows;
    std::vector<std::int64_t> highs;
    for (std::uint64_t prefix = 0; prefix < std::uint64_t{1} << bits; ++prefix) {
      const auto [low, high] = float_prefix_ends(table->columns[column], bits, prefix);
      lows.push_back(float_ordinal(low));
      // The edge itself, since the float just below zero would make sums span every exponent.
      highs.push_back(float_ordinal(high) + (high < table->columns[column].finite_max ? 1 : 0));
    }
    return pair_of_lookups(std::move(lows), std::move(highs));
  });
}

}  // namespace clscope::query
