#include "ui/models/explain_model.h"

#include <QApplication>
#include <QPalette>
#include <array>

#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

struct ExplainHeading {
  const char* title;
  const char* meaning;
};

constexpr std::array<ExplainHeading, ExplainModel::Detail + 1> kExplainHeadings{{
    {"Run", "The bounds and the exact answer are separate runs"},
    {"Operator", "The step of the query"},
    {"Rows in", "Rows that reached this operator"},
    {"Sure", "Rows known to pass"},
    {"Maybe", "Rows that the leading bits left undecided"},
    {"Refined", "Rows that needed more than the leading bits"},
    {"Read", "Bytes of bit planes that the operator read"},
    {"Time", "Each operator is waited for, so the sum can exceed the query's usual time"},
    {"Bandwidth",
     "Bytes read per second, as a share of the device's measured read bandwidth. A table that fits the "
     "device's caches can exceed it."},
    {"Program", "The operator's kernel: activate it to see its entry in the cache"},
    {"Work", "The columns or the work of the operator"},
}};

QVariant explain_alignment(int field) {
  const bool number = field >= ExplainModel::RowsIn && field <= ExplainModel::Bandwidth;
  return int(Qt::AlignVCenter | (number ? Qt::AlignRight : Qt::AlignLeft));
}

double rate_of(const OperatorProfile& profile) {
  return profile.milliseconds > 0 ? static_cast<double>(profile.bytes_read) * 1000 / profile.milliseconds : 0;
}

}  // namespace

void ExplainModel::set_steps(std::vector<Step> steps) {
  beginResetModel();
  steps_ = std::move(steps);
  endResetModel();
}

void ExplainModel::set_bandwidth(std::optional<double> bytes_per_second) {
  bandwidth_ = bytes_per_second;
  if (!steps_.empty()) Q_EMIT dataChanged(index(0, Bandwidth), index(rowCount() - 1, Bandwidth));
}

QString ExplainModel::routine(int row) const {
  return row < 0 || row >= rowCount() ? QString() : to_qt(steps_[row].profile.routine);
}

int ExplainModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(steps_.size());
}

QString ExplainModel::text(const Step& step, int field) const {
  const OperatorProfile& profile = step.profile;
  QString none = QStringLiteral("–");
  const bool on_host = profile.routine.empty();
  switch (field) {
    case Run:
      return step.run;
    case Operator:
      return to_qt(profile.name);
    case RowsIn:
      return count_text(profile.rows_in);
    case Sure:
      return count_text(profile.sure_rows);
    case Maybe:
      return step.exact || on_host ? none : count_text(profile.maybe_rows);
    case Refined:
      return !step.exact || on_host ? none : count_text(profile.refined_rows);
    case Bytes:
      return on_host ? none : bytes_text(profile.bytes_read);
    case Time:
      return time_text(profile.milliseconds);
    case Bandwidth:
      if (rate_of(profile) == 0) return none;
      return bandwidth_ ? share_text(rate_of(profile) / *bandwidth_) : rate_text(rate_of(profile), "B/s");
    case Program:
      return on_host ? tr("on the host") : to_qt(profile.routine);
    default:
      return to_qt(profile.detail).simplified();
  }
}

QVariant ExplainModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const Step& step = steps_[index.row()];
  const bool link = index.column() == Program && !step.profile.routine.empty();
  if (role == Qt::DisplayRole) return text(step, index.column());
  if (role == Qt::TextAlignmentRole) return explain_alignment(index.column());
  if (role == Qt::ForegroundRole && link) return QApplication::palette().color(QPalette::Link);
  if (role == Qt::FontRole && link) {
    QFont font;
    font.setUnderline(true);
    return font;
  }
  if (role != Qt::ToolTipRole) return {};
  if (index.column() == Bandwidth) return rate_text(rate_of(step.profile), "B/s");
  return link ? tr("Show it on the Cache page") : theme::plain_tooltip(text(step, Detail));
}

QVariant ExplainModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section > Detail) return {};
  if (role == Qt::TextAlignmentRole) return explain_alignment(section);
  if (role == Qt::ToolTipRole) return theme::plain_tooltip(tr(kExplainHeadings.at(section).meaning));
  return role == Qt::DisplayRole ? tr(kExplainHeadings.at(section).title) : QVariant();
}

}  // namespace clscope
