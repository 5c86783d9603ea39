#include "ui/models/console_model.h"

#include <QDateTime>
#include <QThreadPool>
#include <algorithm>
#include <array>

#include "engine/job/stopwatch.h"
#include "engine/text/ascii.h"
#include "engine/text/utf8.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr std::size_t kLinesPerStep = 8000;
constexpr double kFilterMilliseconds = 5;

bool contains(std::string_view text, std::string_view lower_part) {
  return !std::ranges::search(text, lower_part, {}, [](char letter) { return lower_case(letter); }).empty();
}

// Freeing a hundred thousand lines takes longer than the window may stand still.
void free_aside(std::deque<LinePtr> lines) {
  QThreadPool::globalInstance()->start(
      [owned = std::make_shared<std::deque<LinePtr>>(std::move(lines))] { owned->clear(); });
}

QString column_text(const ConsoleLine& line, int column) {
  switch (column) {
    case ConsoleModel::Time:
      return line_time_text(line);
    case ConsoleModel::Kind:
      return to_qt(kind_name(line.kind));
    case ConsoleModel::Device:
      return line_cell_text(line.device);
    case ConsoleModel::KernelName:
      return line_cell_text(line.kernel);
    default:
      return line_cell_text(line.text);
  }
}

}  // namespace

QString line_cell_text(std::string_view bytes) {
  if (bytes.ends_with('\r')) bytes.remove_suffix(1);
  QString text = to_qt(printable(bytes.substr(0, kBytesInCell))).replace('\t', "    ");
  return bytes.size() > kBytesInCell ? text + QChar(0x2026) : text;
}

QString line_time_text(const ConsoleLine& line, bool with_date) {
  const auto since_1970 = std::chrono::duration_cast<std::chrono::milliseconds>(line.time.time_since_epoch());
  const QDateTime time = QDateTime::fromMSecsSinceEpoch(since_1970.count());
  return with_date ? time.toString(Qt::ISODateWithMs) : time.time().toString(Qt::ISODateWithMs);
}

ConsoleModel::ConsoleModel(Console& console, QObject* parent)
    : QAbstractTableModel(parent), console_(console) {}

bool ConsoleModel::catch_up() {
  const bool more_in_console = !paused_ && take_new_lines();
  filter_some();
  return more_in_console || filtered_ < held_.size();
}

bool ConsoleModel::take_new_lines() {
  Console::Batch batch = console_.read(next_number(), kLinesPerStep);
  drop_before(batch.first_held);
  std::ranges::move(batch.lines, std::back_inserter(held_));
  return next_number() < batch.end;
}

void ConsoleModel::drop_before(std::uint64_t number) {
  if (number <= first_number_) return;
  const auto first_kept = std::ranges::lower_bound(shown_, number);
  if (first_kept != shown_.begin()) {
    beginRemoveRows({}, 0, static_cast<int>(first_kept - shown_.begin()) - 1);
    shown_.erase(shown_.begin(), first_kept);
    endRemoveRows();
  }
  const std::size_t count = std::min<std::uint64_t>(number - first_number_, held_.size());
  first_number_ = number;
  const auto end = held_.begin() + static_cast<std::ptrdiff_t>(count);
  free_aside({std::make_move_iterator(held_.begin()), std::make_move_iterator(end)});
  held_.erase(held_.begin(), end);
  filtered_ -= std::min(filtered_, count);
}

void ConsoleModel::filter_some() {
  constexpr std::size_t kLinesPerLookAtClock = 64;
  const Stopwatch watch;
  std::vector<std::uint64_t> accepted;
  while (filtered_ < held_.size()) {
    if (accepts(*held_[filtered_])) accepted.push_back(first_number_ + filtered_);
    ++filtered_;
    if (filtered_ % kLinesPerLookAtClock == 0 && watch.milliseconds() > kFilterMilliseconds) break;
  }
  if (accepted.empty()) return;
  beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(accepted.size()) - 1);
  shown_.insert(shown_.end(), accepted.begin(), accepted.end());
  endInsertRows();
}

bool ConsoleModel::accepts(const ConsoleLine& line) const {
  if (kind_ && line.kind != *kind_) return false;
  return search_.empty() || contains(line.text, search_) || contains(line.kernel, search_) ||
         contains(line.device, search_);
}

void ConsoleModel::set_filter(std::optional<LineKind> kind, const QString& search) {
  beginResetModel();
  kind_ = kind;
  search_ = lower_case(search.toStdString());
  shown_.clear();
  filtered_ = 0;
  endResetModel();
}

void ConsoleModel::clear() {
  beginResetModel();
  console_.clear();
  first_number_ = console_.read(0, 0).first_held;
  shown_.clear();
  free_aside(std::exchange(held_, {}));
  filtered_ = 0;
  endResetModel();
}

ConsoleModel::Totals ConsoleModel::totals() const {
  const Console::Batch now = console_.read(0, 0);
  return {held_.size(), now.end - std::max(next_number(), now.first_held), now.dropped};
}

std::optional<SourceLocation> ConsoleModel::location(int row) const {
  return line(row)->kind == LineKind::Build ? find_source_location(line(row)->text) : std::nullopt;
}

int ConsoleModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(shown_.size());
}

int ConsoleModel::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : ColumnCount; }

QVariant ConsoleModel::colour(int row, int column) const {
  if (column != Text) return theme::muted_text();
  if (line(row)->kind != LineKind::Build) return {};
  if (contains(line(row)->text, "error:")) return theme::text(theme::Tone::Error);
  if (contains(line(row)->text, "warning:")) return theme::text(theme::Tone::Warning);
  return {};
}

QVariant ConsoleModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const int row = index.row();
  if (role == Qt::DisplayRole) return column_text(*line(row), index.column());
  if (role == Qt::ForegroundRole) return colour(row, index.column());
  if (role == Qt::FontRole && index.column() == Text) {
    QFont font = theme::fixed_font();
    font.setUnderline(location(row).has_value());
    return font;
  }
  if (role == Qt::ToolTipRole && index.column() >= Device) {
    const QString text = column_text(*line(row), index.column());
    if (text.isEmpty()) return {};
    return theme::plain_tooltip(location(row) ? text + "\nClick to go to this line of the source." : text);
  }
  return {};
}

QVariant ConsoleModel::headerData(int section, Qt::Orientation orientation, int role) const {
  constexpr std::array<const char*, ColumnCount> kTitles{"Time", "Kind", "Device", "Kernel", "Text"};
  if (orientation != Qt::Horizontal || role != Qt::DisplayRole || section < 0 || section >= ColumnCount)
    return {};
  return kTitles.at(static_cast<std::size_t>(section));
}

}  // namespace clscope
