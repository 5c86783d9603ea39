#include "engine/import/store/stored_column.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <utility>

#include "engine/system/memory/free_memory.h"

namespace clscope {
namespace {

void note_freed(std::size_t bytes) {
  constexpr std::uint64_t kWorthReturning = 16 << 20;
  static std::atomic<std::uint64_t> freed = 0;
  if ((freed.fetch_add(bytes) % kWorthReturning) + bytes >= kWorthReturning) return_free_memory();
}

class StoredColumn {
 public:
  StoredColumn(Meaning meaning, std::vector<Piece> pieces, std::shared_ptr<TextPool> pool)
      : meaning_(meaning), pieces_(std::move(pieces)), pool_(std::move(pool)), released_(pieces_.size()) {
    for (const Piece& piece : pieces_) starts_.push_back(starts_.back() + piece.rows());
  }

  void read(std::uint64_t first_row, std::span<std::int64_t> ordinals,
            std::span<std::uint8_t> present) const {
    for_each_part(first_row, ordinals.size(),
                  [&](std::size_t index, std::size_t first, std::size_t done, std::size_t rows) {
                    const Piece& piece = pieces_[index];
                    piece.read(first, ordinals.subspan(done, rows), present.subspan(done, rows));
                    if (!piece.all_null()) widen(piece.meaning(), ordinals.subspan(done, rows));
                  });
  }

  void release(std::uint64_t first_row, std::uint64_t count) {
    for_each_part(first_row, count, [&](std::size_t index, std::size_t, std::size_t, std::size_t rows) {
      const std::size_t released = released_[index] += rows;
      if (released < starts_[index + 1] - starts_[index]) return;
      note_freed(std::exchange(pieces_[index], Piece()).bytes());
    });
  }

 private:
  template <class Visit>
  void for_each_part(std::uint64_t first_row, std::size_t count, const Visit& visit) const {
    std::size_t index = std::upper_bound(starts_.begin(), starts_.end(), first_row) - starts_.begin() - 1;
    for (std::size_t done = 0; done < count; ++index) {
      const std::size_t rows = std::min<std::uint64_t>(count - done, starts_[index + 1] - (first_row + done));
      if (rows > 0) visit(index, first_row + done - starts_[index], done, rows);
      done += rows;
    }
  }

  void widen(const Meaning& from, std::span<std::int64_t> values) const {
    if (meaning_.type == Type::Text) {
      for (std::int64_t& value : values) value = pool_->code(value);
    } else if (meaning_.type == Type::Float && from.type != Type::Float) {
      for (std::int64_t& value : values) {
        const Int128 digits = from.is_unsigned ? Int128{static_cast<std::uint64_t>(value)} : Int128{value};
        value = float_ordinal(to_double(Decimal{digits, from.scale}));
      }
    } else if (meaning_.is_unsigned) {
      for (std::int64_t& value : values) value ^= std::numeric_limits<std::int64_t>::min();
    } else if (meaning_.type == Type::Timestamp && from.type == Type::Date) {
      const auto factor = static_cast<std::int64_t>(kMicrosecondsPerDay * power_of_ten(meaning_.scale));
      for (std::int64_t& value : values) value *= factor;
    } else if (meaning_.scale > from.scale) {
      const auto factor = static_cast<std::int64_t>(power_of_ten(meaning_.scale - from.scale));
      for (std::int64_t& value : values) value *= factor;
    }
  }

  Meaning meaning_;
  std::vector<Piece> pieces_;
  std::shared_ptr<TextPool> pool_;
  std::vector<std::uint64_t> starts_{0};
  std::vector<std::atomic<std::size_t>> released_;
};

}  // namespace

ColumnSource stored_column(std::string name, Meaning meaning, std::vector<Piece> pieces,
                           std::shared_ptr<TextPool> pool, const Progress& progress) {
  ColumnSource source{std::move(name), meaning.type, meaning.scale};
  if (meaning.type == Type::Text && pool) source.dictionary = pool->finish(progress);
  source.single = meaning.is_single;
  if (meaning.is_unsigned) source.offset = Int128{1} << 63;
  const auto column = std::make_shared<StoredColumn>(meaning, std::move(pieces), std::move(pool));
  source.read = std::bind_front(&StoredColumn::read, column);
  source.release = std::bind_front(&StoredColumn::release, column);
  return source;
}

}  // namespace clscope
