// The console's lines as a table, filtered. It shares the lines with the console and copies no text.
#pragma once

#include <QAbstractTableModel>
#include <deque>
#include <optional>

#include "engine/console/console.h"
#include "engine/console/source_location.h"

namespace clscope {

class ConsoleModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Column { Time, Kind, Device, KernelName, Text, ColumnCount };

  explicit ConsoleModel(Console& console, QObject* parent = nullptr);

  // Takes new lines and filters them, for a few milliseconds at most. True while there is more to do.
  bool catch_up();

  // `search` is looked for in the text, the device and the kernel, whatever its case in ASCII.
  void set_filter(std::optional<LineKind> kind, const QString& search);
  void set_paused(bool paused) { paused_ = paused; }
  void clear();

  struct Totals {
    std::uint64_t held = 0;     // before filtering
    std::uint64_t waiting = 0;  // not taken yet
    std::uint64_t dropped = 0;
  };
  Totals totals() const;

  const LinePtr& line(int row) const { return held_[shown_[static_cast<std::size_t>(row)] - first_number_]; }
  // Where a line of a build log points.
  std::optional<SourceLocation> location(int row) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  std::uint64_t next_number() const { return first_number_ + held_.size(); }
  bool take_new_lines();
  void drop_before(std::uint64_t number);
  void filter_some();
  bool accepts(const ConsoleLine& line) const;
  QVariant colour(int row, int column) const;

  Console& console_;
  std::deque<LinePtr> held_;
  std::size_t filtered_ = 0;        // the lines of `held_` that the filter has seen
  std::uint64_t first_number_ = 0;  // of `held_`, whose numbers have no gaps
  // Numbers rather than pointers: counting a reference touches the line, which is seldom in the processor's
  // cache.
  std::deque<std::uint64_t> shown_;
  std::optional<LineKind> kind_;
  std::string search_;  // in lower case
  bool paused_ = false;
};

constexpr std::size_t kBytesInCell = 1000;  // laying out more is slow, and no screen is that wide

// The start of a line of any bytes, fit for a table's cell.
QString line_cell_text(std::string_view bytes);

// "14:03:07.512", or with `with_date` in ISO 8601.
QString line_time_text(const ConsoleLine& line, bool with_date = false);

}  // namespace clscope
