// The queries that were run, newest first, and a cursor for stepping through them.
#pragma once

#include <QStringList>
#include <optional>

namespace clscope {

class QueryHistory {
 public:
  const QStringList& queries() const { return queries_; }

  void add(const QString& sql) {
    constexpr int kMostQueries = 100;
    constexpr int kLongestQuery = 20'000;
    cursor_ = -1;
    if (sql.trimmed().isEmpty() || sql.size() > kLongestQuery) return;
    queries_.removeAll(sql);
    queries_.prepend(sql);
    if (queries_.size() > kMostQueries) queries_.removeLast();
  }

  void add_all(const QStringList& newest_first) {
    for (auto sql = newest_first.rbegin(); sql != newest_first.rend(); ++sql) add(*sql);
  }

  // The next query back in time (`direction` 1) or forward (-1) that differs from the editor's `text`.
  // Stepping forward past the newest brings back what was being typed.
  std::optional<QString> step(int direction, const QString& text) {
    if (cursor_ < 0 || queries_.value(cursor_) != text) {
      cursor_ = -1;
      draft_ = text;
    }
    for (qsizetype next = cursor_ + direction; next >= -1 && next < queries_.size(); next += direction) {
      const QString& sql = next < 0 ? draft_ : queries_[next];
      if (sql == text) continue;
      cursor_ = next;
      return sql;
    }
    return std::nullopt;
  }

 private:
  QStringList queries_;
  qsizetype cursor_ = -1;
  QString draft_;
};

}  // namespace clscope
