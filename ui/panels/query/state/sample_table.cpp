#include "ui/panels/query/state/sample_table.h"

#include <array>
#include <cmath>
#include <optional>

#include "engine/query/query_engine.h"
#include "engine/table/encode.h"

namespace clscope {
namespace {

constexpr std::int64_t kFirstDay = 19'723;  // 2024-01-01
constexpr double kDays = 366;

struct District {
  const char* name;
  double latitude;
  double longitude;
  double spread;
  double share_up_to;
  double reach_km;
};

constexpr std::array<District, 5> kDistricts{{{"Airport", 48.27, 7.62, 0.012, 0.10, 9.0},
                                              {"Centre", 48.20, 7.45, 0.022, 0.48, 2.6},
                                              {"Harbour", 48.14, 7.54, 0.016, 0.66, 4.2},
                                              {"Hills", 48.26, 7.36, 0.030, 0.80, 5.5},
                                              {"Old Town", 48.16, 7.39, 0.010, 1.01, 2.0}}};

// A row's values depend on its number alone, so any piece of any column can be made on any thread.
class Trip {
 public:
  Trip(std::uint64_t row, std::uint64_t rows) : row_(row), rows_(rows) {}

  std::int64_t district() const {
    const double share = uniform(0);
    std::int64_t index = 0;
    while (share >= kDistricts.at(index).share_up_to) ++index;
    return index;
  }
  std::int64_t pickup() const {
    const double share = static_cast<double>(row_) / static_cast<double>(rows_);
    const double season = share + 0.06 * std::sin(share * 6.283185307);
    const double hour = uniform(1) < 0.45 ? 9.5 + 1.5 * bell(2) : 16.5 + 2 * bell(2);
    return ((kFirstDay + static_cast<std::int64_t>(season * kDays)) * 86'400 + std::llround(hour * 3600)) *
           1'000'000;
  }
  double distance() const {
    const double stretch = 1 + 0.2 * bell(3);
    return 0.2 + home().reach_km * stretch * stretch;
  }
  double fare() const {
    return 4 + distance() * (2.1 + 0.25 * bell(4)) + 0.6 * static_cast<double>(parcels());
  }
  std::int64_t parcels() const { return 1 + static_cast<std::int64_t>(6 * uniform(5) * uniform(6)); }
  std::int64_t payment() const {
    return static_cast<int>(uniform(7) > 0.3) + static_cast<int>(uniform(7) > 0.96);
  }
  std::optional<std::int64_t> tip_cents() const {
    if (payment() == 2) return std::nullopt;  // cash tips go unrecorded
    return std::llround(fare() * (15 + 4 * bell(8)));
  }
  double latitude() const { return home().latitude + home().spread * bell(9); }
  double longitude() const { return home().longitude + 1.5 * home().spread * bell(10); }

 private:
  const District& home() const { return kDistricts.at(district()); }

  std::uint64_t bits(std::uint64_t draw) const {
    std::uint64_t mixed = (row_ * 16 + draw + 1) * 0x9e37'79b9'7f4a'7c15;
    for (int round = 0; round < 2; ++round) mixed = (mixed ^ (mixed >> 31)) * 0xd6e8'feb8'6659'fd93;
    return mixed ^ (mixed >> 32);
  }
  double uniform(std::uint64_t draw) const { return static_cast<double>(bits(draw) >> 11) * 0x1p-53; }
  // Nearly normal, and within 3.5 of zero.
  double bell(std::uint64_t draw) const {
    const std::uint64_t word = bits(draw);
    const std::uint64_t sum = (word & 0xffff) + (word >> 16 & 0xffff) + (word >> 32 & 0xffff) + (word >> 48);
    return (static_cast<double>(sum) / 65'536 - 2) * 1.732;
  }

  std::uint64_t row_;
  std::uint64_t rows_;
};

std::shared_ptr<const Dictionary> dictionary_of(const std::vector<const char*>& sorted) {
  auto dictionary = std::make_shared<Dictionary>();
  for (const char* text : sorted) dictionary->append(text);
  return dictionary;
}

}  // namespace

TablePtr sample_table(std::uint64_t rows, const Progress& progress) {
  std::vector<ColumnSource> sources;
  const auto add = [&](const char* name, Type type, int scale, auto ordinal_of) {
    sources.push_back({.name = name, .type = type, .scale = scale});
    sources.back().read = [rows, ordinal_of](std::uint64_t first, std::span<std::int64_t> ordinals,
                                             std::span<std::uint8_t> present) {
      for (std::size_t i = 0; i < ordinals.size(); ++i) {
        const std::optional<std::int64_t> ordinal = std::invoke(ordinal_of, Trip(first + i, rows));
        ordinals[i] = ordinal.value_or(0);
        present[i] = ordinal ? 1 : 0;
      }
    };
  };
  add("pickup", Type::Timestamp, 0, &Trip::pickup);
  add("fare", Type::Decimal, 2, [](const Trip& trip) { return std::llround(trip.fare() * 100); });
  add("tip", Type::Decimal, 2, &Trip::tip_cents);
  add("distance_km", Type::Decimal, 2, [](const Trip& trip) { return std::llround(trip.distance() * 100); });
  add("parcels", Type::Integer, 0, &Trip::parcels);
  add("payment", Type::Text, 0, &Trip::payment);
  sources.back().dictionary = dictionary_of({"account", "card", "cash"});
  add("district", Type::Text, 0, &Trip::district);
  std::vector<const char*> names;
  names.reserve(kDistricts.size());
  for (const District& district : kDistricts) names.push_back(district.name);
  sources.back().dictionary = dictionary_of(names);
  add("longitude", Type::Decimal, 4, [](const Trip& trip) { return std::llround(trip.longitude() * 1e4); });
  add("latitude", Type::Decimal, 4, [](const Trip& trip) { return std::llround(trip.latitude() * 1e4); });
  return encode_table(rows, sources, progress);
}

std::string sample_query(const std::string& table) {
  return "SELECT count(*), sum(fare), avg(tip) FROM " + sql_name(table) + " WHERE fare BETWEEN 12 AND 25";
}

}  // namespace clscope
