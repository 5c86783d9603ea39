#include "ui/models/cache_model.h"

#include <QDateTime>
#include <algorithm>
#include <array>
#include <unordered_map>

#include "engine/text/utf8.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

struct ColumnInfo {
  const char* title;
  const char* tooltip;
  bool is_number = false;
};

constexpr std::array<ColumnInfo, CacheModel::ColumnCount> kColumns{{
    {"Routine", "What the program is for: a built-in operator, or the name of your kernel file"},
    {"Device", "The device that it was compiled for"},
    {"Precision", "The type of number that it works on"},
    {"Options", "The compiler's options"},
    {"Size", "The size of its binary", true},
    {"Build time", "How long it took to compile from source", true},
    {"Hits", "How often it was asked for without compiling, since clscope started", true},
    {"Last use", "When any clscope process last asked for it"},
    {"Held as",
     "program: built for a context and ready to launch\nbinary: its binary is in memory\ndisk: its binary is "
     "in the cache folder"},
}};

qint64 milliseconds_of(const CacheEntry& entry) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(entry.last_use.time_since_epoch()).count();
}

QString text_of(const CacheEntry& entry, int column) {
  const BuildIdentity& identity = entry.summary.identity;
  switch (column) {
    case CacheModel::Routine:
      return to_qt(printable_line(identity.routine));
    case CacheModel::Device:
      return to_qt(printable_line(identity.device));
    case CacheModel::Precision:
      return to_qt(printable_line(identity.precision));
    case CacheModel::Options:
      return to_qt(printable_line(identity.options));
    case CacheModel::Size:
      return entry.summary.binary_bytes == 0 ? QString(QChar(0x2013))
                                             : bytes_text(entry.summary.binary_bytes);
    case CacheModel::BuildTime:
      return time_text(entry.summary.build_ms);
    case CacheModel::Hits:
      return count_text(entry.hits);
    case CacheModel::LastUse: {
      const QDateTime time = QDateTime::fromMSecsSinceEpoch(milliseconds_of(entry));
      return time.date() == QDate::currentDate() ? time.time().toString(Qt::ISODate)
                                                 : time.date().toString(Qt::ISODate);
    }
    default:
      return to_qt(where_held(entry));
  }
}

QVariant sort_value(const CacheEntry& entry, int column) {
  switch (column) {
    case CacheModel::Size:
      return static_cast<qulonglong>(entry.summary.binary_bytes);
    case CacheModel::BuildTime:
      return entry.summary.build_ms;
    case CacheModel::Hits:
      return static_cast<qulonglong>(entry.hits);
    case CacheModel::LastUse:
      return milliseconds_of(entry);
    default:
      return text_of(entry, column);
  }
}

QVariant cache_alignment(int column) {
  const bool is_number = kColumns.at(static_cast<std::size_t>(column)).is_number;
  return static_cast<int>(Qt::AlignVCenter | (is_number ? Qt::AlignRight : Qt::AlignLeft));
}

}  // namespace

void CacheModel::set_entries(const std::vector<CacheEntry>& entries) {
  std::unordered_map<std::string_view, const CacheEntry*> unplaced;
  for (const CacheEntry& entry : entries) unplaced[entry.key] = &entry;

  for (int last = rowCount() - 1; last >= 0; --last) {
    int first = last + 1;
    while (first > 0 && !unplaced.contains(entry(first - 1).key)) --first;
    if (first > last) continue;
    beginRemoveRows({}, first, last);
    entries_.erase(entries_.begin() + first, entries_.begin() + last + 1);
    endRemoveRows();
    last = first;
  }

  for (int row = 0; row < rowCount(); ++row) {
    const CacheEntry& newer = *unplaced.extract(entry(row).key).mapped();
    if (newer == entry(row)) continue;
    entries_[static_cast<std::size_t>(row)] = newer;
    Q_EMIT dataChanged(index(row, 0), index(row, ColumnCount - 1));
  }

  if (unplaced.empty()) return;
  beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(unplaced.size()) - 1);
  std::ranges::copy_if(entries, std::back_inserter(entries_),
                       [&](const CacheEntry& entry) { return unplaced.contains(entry.key); });
  endInsertRows();
}

int CacheModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(entries_.size());
}

int CacheModel::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : ColumnCount; }

QVariant CacheModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const CacheEntry& shown = entry(index.row());
  if (role == Qt::DisplayRole) return text_of(shown, index.column());
  if (role == kSortRole) return sort_value(shown, index.column());
  if (role == Qt::TextAlignmentRole) return cache_alignment(index.column());
  if (role == Qt::ToolTipRole && index.column() <= Options) {
    const QString text = text_of(shown, index.column());
    if (!text.isEmpty()) return theme::plain_tooltip(text);
  }
  return {};
}

QVariant CacheModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= ColumnCount) return {};
  const ColumnInfo& column = kColumns.at(static_cast<std::size_t>(section));
  if (role == Qt::DisplayRole) return column.title;
  if (role == Qt::ToolTipRole) return column.tooltip;
  return role == Qt::TextAlignmentRole ? cache_alignment(section) : QVariant();
}

}  // namespace clscope
