#include "ui/panels/tune/trials_model.h"

#include <algorithm>

#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {

void TrialsModel::set_result(std::shared_ptr<const TuneResult> result) {
  beginResetModel();
  result_ = std::move(result);
  rows_.clear();
  for (std::size_t index = 0; result_ && index < result_->trials.size(); ++index)
    rows_.push_back(&result_->trials[index]);
  std::ranges::stable_sort(rows_, {}, [](const Trial* trial) { return trial->rank(); });
  endResetModel();
}

int TrialsModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int TrialsModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() || !result_ ? 0 : static_cast<int>(result_->space.tunables.size()) + 2;
}

QString TrialsModel::text_of(const Trial& trial, std::size_t column) const {
  const std::vector<Tunable>& tunables = result_->space.tunables;
  if (column < tunables.size()) return to_qt(tunables[column].values.at(trial.configuration.at(column)));
  if (column == tunables.size()) return trial.time ? time_text(trial.time->median_ms) : QString();
  if (&trial == result_->best_trial()) return QObject::tr("fastest");
  const QString status = to_qt(status_name(trial.status)).replace('_', ' ');
  return trial.message.empty() ? status : status + ": " + to_qt(trial.message);
}

QVariant TrialsModel::data(const QModelIndex& index, int role) const {
  const Trial& trial = *rows_.at(index.row());
  const bool is_note = index.column() + 1 == columnCount();
  if (role == Qt::DisplayRole) return text_of(trial, index.column());
  if (role == Qt::ToolTipRole && !trial.message.empty()) return theme::plain_tooltip(to_qt(trial.message));
  if (role == Qt::TextAlignmentRole)
    return QVariant(Qt::AlignVCenter | (is_note ? Qt::AlignLeft : Qt::AlignRight));
  if (role == Qt::ForegroundRole && is_note && trial.status != TrialStatus::Ok)
    return theme::text(theme::Tone::Error);
  if (role == Qt::BackgroundRole && &trial == result_->best_trial())
    return theme::background(theme::Tone::Success);
  return {};
}

QVariant TrialsModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section >= columnCount()) return {};
  const bool is_note = section + 1 == columnCount();
  if (role == Qt::TextAlignmentRole)
    return QVariant(Qt::AlignVCenter | (is_note ? Qt::AlignLeft : Qt::AlignRight));
  if (role != Qt::DisplayRole) return {};
  if (section + 2 >= columnCount()) return is_note ? QObject::tr("Status") : QObject::tr("Median");
  return to_qt(result_->space.tunables.at(section).name);
}

}  // namespace clscope
