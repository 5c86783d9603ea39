#include "ui/models/device_table_model.h"

#include <fmt/format.h>

#include <QFont>
#include <algorithm>
#include <numeric>

#include "engine/devices/device_description.h"
#include "engine/devices/report/property_sheet.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

using Model = DeviceTableModel;

struct Heading {
  const char* title;
  const char* tooltip;
};

constexpr Heading kHeadings[Model::ColumnCount] = {
    {"Use",
     "Tick several devices to split queries among them. The number is the position that --device takes."},
    {"Device", "Click a device to use it. Ctrl+click several to compare them."},
    {"Will it run?", "Of the launch or capture under the tab of that name"},
    {"Type", "The kind of processor"},
    {"Platform", "The driver that offers the device"},
    {"Estimated peak", "Single-precision speed in theory: units × lanes × 2 × clock"},
    {"Memory", "Global memory"},
    {"Units", "Compute units: cores or multiprocessors"},
    {"Clock", "The highest clock rate that the driver reports"},
    {"OpenCL", "The version of OpenCL that the device has"},
    {"CUDA", "NVIDIA's compute capability"},
    {"Remark", "Where the device comes from, or why it cannot be used"},
};

struct Cell {
  QString text;
  QVariant key;
};

Cell text_cell(const QString& text) { return {text, text.toLower()}; }

template <class T, class Spell>
Cell number_cell(const std::optional<T>& value, Spell spell) {
  return value ? Cell{spell(*value), static_cast<double>(*value)} : Cell{"unknown", -1.0};
}

Cell version_cell(std::optional<ComputeVersion> version, const QString& gap) {
  return version ? Cell{to_qt(version->text()), version->major * 1000.0 + version->minor} : Cell{gap, -1.0};
}

Cell cell_of(const ReportedDevice& reported, int column) {
  const DeviceInfo& device = reported.info;
  switch (column) {
    case Model::Use:
      return reported.position == 0
                 ? Cell{{}, 1e9}
                 : Cell{QString::number(reported.position), static_cast<double>(reported.position)};
    case Model::Name:
      return text_cell(to_qt(device.name));
    case Model::Type: {
      const QString type = to_qt(type_name(device.type));
      return text_cell(device.type <= DeviceType::Cpu ? type.toUpper() : type);
    }
    case Model::Platform:
      return text_cell(to_qt(device.platform));
    case Model::Peak:
      return number_cell(device.estimated_gflops,
                         [](double gflops) { return to_qt(quantity_text(Quantity::Fp32, gflops)); });
    case Model::Memory:
      return number_cell(device.memory_bytes, bytes_text);
    case Model::Units:
      return number_cell(device.compute_units, [](std::uint64_t units) { return count_text(units); });
    case Model::Clock:
      return number_cell(device.clock_mhz, [](std::uint64_t clock) { return count_text(clock) + " MHz"; });
    case Model::OpenCl:
      return version_cell(opencl_version(device), "unknown");
    case Model::Cuda:
      return version_cell(cuda_capability(device), {});
    case Model::Fits:
      return text_cell(reported.fit ? to_qt(reported.fit->word()) : QString());
    default:
      return text_cell(to_qt(device_remark(device)));
  }
}

bool is_number(int column) { return column >= Model::Peak && column <= Model::Cuda; }

QVariant alignment(int column) {
  return (Qt::AlignVCenter | (is_number(column) ? Qt::AlignRight : Qt::AlignLeft)).toInt();
}

}  // namespace

QColor colour_of(const Fit& fit) {
  if (!fit.fits()) return theme::text(theme::Tone::Warning);
  return theme::text(fit.fits() == true ? theme::Tone::Success : theme::Tone::Error);
}

void DeviceTableModel::set_devices(std::vector<ReportedDevice> devices) {
  beginResetModel();
  found_ = std::move(devices);
  rank();
  endResetModel();
}

void DeviceTableModel::set_rank_mode(RankMode mode) {
  beginResetModel();
  mode_ = mode;
  rank();
  endResetModel();
}

void DeviceTableModel::rank() {
  order_.resize(found_.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::stable_sort(order_, [this](std::size_t first, std::size_t second) {
    return ranks_before(found_[first].info, found_[second].info, mode_);
  });
}

void DeviceTableModel::set_active(const QStringList& ids) {
  active_ = ids;
  if (!order_.empty())
    Q_EMIT dataChanged(index(0, Use), index(rowCount() - 1, Name), {Qt::CheckStateRole, Qt::FontRole});
}

int DeviceTableModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(order_.size());
}
int DeviceTableModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : ColumnCount;
}

QVariant DeviceTableModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const ReportedDevice& reported = device(index.row());
  const bool active = active_.contains(to_qt(reported.info.id));
  const int column = index.column();
  switch (role) {
    case Qt::DisplayRole:
      return cell_of(reported, column).text;
    case kSortRole:
      return cell_of(reported, column).key;
    case Qt::TextAlignmentRole:
      return alignment(column);
    case Qt::ToolTipRole:
      if (column == Use) return theme::plain_tooltip(kHeadings[Use].tooltip);
      if (column == Fits && reported.fit && !reported.fit->reasons().empty())
        return theme::plain_tooltip(to_qt(fmt::to_string(fmt::join(reported.fit->reasons(), "\n"))));
      return theme::plain_tooltip(column == Peak ? "An estimate: " + to_qt(reported.info.estimate_basis)
                                                 : cell_of(reported, column).text);
    case Qt::CheckStateRole:
      if (column != Use || !reported.info.usable()) return {};
      return active ? Qt::Checked : Qt::Unchecked;
    case Qt::ForegroundRole:
      if (column == Fits && reported.fit) return colour_of(*reported.fit);
      if (column != Remark) return {};
      return reported.info.unusable.empty() ? theme::muted_text() : theme::text(theme::Tone::Error);
    case Qt::FontRole:
      return column == Name && active ? theme::heading_font() : QVariant();
    default:
      return {};
  }
}

QVariant DeviceTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= ColumnCount) return {};
  if (role == Qt::DisplayRole) return QString(kHeadings[section].title);
  if (role == Qt::ToolTipRole) return theme::plain_tooltip(kHeadings[section].tooltip);
  return role == Qt::TextAlignmentRole ? alignment(section) : QVariant();
}

Qt::ItemFlags DeviceTableModel::flags(const QModelIndex& index) const {
  const bool tickable = index.column() == Use && device(index.row()).info.usable();
  return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsUserCheckable, tickable);
}

bool DeviceTableModel::setData(const QModelIndex& index, const QVariant& value, int role) {
  if (role != Qt::CheckStateRole || !flags(index).testFlag(Qt::ItemIsUserCheckable)) return false;
  const QString id = to_qt(device(index.row()).info.id);
  QStringList wanted = active_;
  wanted.removeAll(id);
  if (value.toInt() == Qt::Checked) wanted.append(id);
  if (wanted.isEmpty()) return false;  // one device always stays in use
  Q_EMIT active_requested(wanted);
  return true;
}

}  // namespace clscope
