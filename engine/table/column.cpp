#include "engine/table/column.h"

#include "engine/table/float_position.h"

namespace clscope {

Value Column::value(std::uint64_t code) const {
  return value_of_ordinal(ordinal(code), type, scale, dictionary.get());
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
      return Timestamp{narrow};
    case Type::Text:
      return std::string((*dictionary)[narrow]);
  }
  return Null{};
}

}  // namespace clscope
