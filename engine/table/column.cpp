#include "engine/table/column.h"

#include <algorithm>

#include "engine/table/calendar.h"
#include "engine/table/float_position.h"

namespace clscope {

Value Column::value(std::uint64_t code) const {
  return value_of_ordinal(ordinal(code), type, scale, dictionary.get());
}

UInt128 Column::codes_below(Int128 ordinal) const {
  if (wide_ordinals) return std::ranges::lower_bound(*wide_ordinals, ordinal) - wide_ordinals->begin();
  if (ordinal <= base) return 0;
  return std::min((static_cast<UInt128>(ordinal) - static_cast<UInt128>(base) - 1) / step,
                  UInt128{max_code}) +
         1;
}

std::uint64_t Column::position(double value) const {
  return position_bits == 0 ? 0 : FloatPosition(*this)(float_ordinal(value));
}

Value value_of_ordinal(Int128 ordinal, Type type, int scale, const Dictionary* dictionary) {
  const auto narrow = static_cast<std::int64_t>(ordinal);
  switch (type) {
    case Type::Integer:
    case Type::Decimal:
      return Decimal{ordinal, scale};
    case Type::Float:
      return float_of_ordinal(narrow);
    case Type::Boolean:
      return narrow != 0;
    case Type::Date:
      return Date{narrow};
    case Type::Timestamp:
      if (scale == 0) return Timestamp{narrow};
      return Timestamp{static_cast<std::int64_t>(floor_divide<Int128>(ordinal, 1000)),
                       static_cast<int>((ordinal % 1000 + 1000) % 1000), scale};
    case Type::Text:
      return std::string((*dictionary)[narrow]);
  }
  return Null{};
}

}  // namespace clscope
