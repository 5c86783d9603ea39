#include "ui/models/value_text.h"

#include <QObject>
#include <cmath>

namespace clscope {
namespace {

constexpr int kLongestText = 500;
constexpr int kBoundDigits = 6;

QString grouped(QString number) {
  if (number.contains('e')) return number;
  const qsizetype sign = number.startsWith('-') ? 1 : 0;
  const qsizetype point = number.indexOf('.');
  const qsizetype whole = point < 0 ? number.size() : point;
  if (number.size() == 4 && number >= "1500" && number < "2200") return number;  // it may be a year
  for (qsizetype at = whole - 3; at > sign; at -= 3) number.insert(at, ',');
  return number;
}

QString bound_text(const Value& value, bool upward) {
  const auto* number = std::get_if<double>(&value);
  if (number == nullptr || !std::isnormal(*number)) return readable_text(value);
  const double step = std::pow(10.0, std::floor(std::log10(std::fabs(*number))) - (kBoundDigits - 1));
  double rounded = QString::number(*number, 'g', kBoundDigits).toDouble();
  if (upward ? rounded < *number : rounded > *number) rounded += upward ? step : -step;
  return readable_text(rounded);
}

}  // namespace

QString cell_text(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return QString::fromStdString(to_text(value));
  QString line = QString::fromStdString(text->substr(0, std::size_t{4} * kLongestText + 4));
  if (line.size() > kLongestText) line = line.left(kLongestText) + QChar(0x2026);
  return line.remove('\r').replace('\n', QChar(0x21b5)).replace('\t', ' ');
}

QString readable_text(const Value& value) {
  if (const auto* number = std::get_if<double>(&value); number != nullptr && std::isfinite(*number)) {
    const bool long_whole = std::fabs(*number) >= 1e10 && std::fabs(*number) < 1e15;
    return grouped(long_whole ? QString::number(*number, 'f', 0) : QString::number(*number, 'g', 10));
  }
  if (std::holds_alternative<Timestamp>(value)) return cell_text(value).replace('T', ' ');
  return std::holds_alternative<Decimal>(value) ? grouped(cell_text(value)) : cell_text(value);
}

QString interval_text(const Value& low, const Value& high) {
  if (is_null(low) && is_null(high)) return QObject::tr("no bound");
  if (is_null(low)) return QObject::tr("at most %1").arg(bound_text(high, true));
  if (is_null(high)) return QObject::tr("at least %1").arg(bound_text(low, false));
  if (std::is_eq(compare(low, high))) return readable_text(low);
  return QObject::tr("%1 to %2").arg(bound_text(low, false), bound_text(high, true));
}

bool is_number(Type type) { return type == Type::Integer || type == Type::Decimal || type == Type::Float; }
bool is_time(Type type) { return type == Type::Date || type == Type::Timestamp; }

}  // namespace clscope
