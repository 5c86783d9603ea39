#include "ui/panels/cache/entry_details.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabWidget>
#include <QTreeWidget>

#include "engine/cache/cache_record.h"
#include "engine/text/utf8.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

// More than this would stall the window while it is laid out.
constexpr std::size_t kTextBytesShown = std::size_t{128} << 10;
constexpr std::size_t kDumpBytesShown = std::size_t{8} << 10;

constexpr int kWidestTitle = 320;

QPlainTextEdit* text_view(const QString& name) {
  auto* view = new QPlainTextEdit;
  view->setAccessibleName(name);
  view->setReadOnly(true);
  view->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  view->setFont(theme::fixed_font());
  return view;
}

QString hex_dump(std::string_view bytes) {
  constexpr std::size_t kPerLine = 16;
  QString dump;
  for (std::size_t offset = 0; offset < bytes.size(); offset += kPerLine) {
    const std::string_view part = bytes.substr(offset, kPerLine);
    const QByteArray digits = QByteArray(part.data(), static_cast<qsizetype>(part.size())).toHex(' ');
    dump += QString::asprintf("%06zx  %-48s ", offset, digits.constData());
    for (const char byte : part) dump += QLatin1Char(byte >= ' ' && byte <= '~' ? byte : '.');
    dump += '\n';
  }
  return dump;
}

QString build_text(const CacheRecord& record) {
  const BuildIdentity& identity = record.summary.identity;
  std::string includes;
  for (const IncludedFile& file : identity.includes) includes += (includes.empty() ? "" : "\n") + file.path;
  std::string text;
  const auto add = [&](const std::string& title, const std::string& body) {
    text += (text.empty() ? "" : "\n\n") + title + ":\n" + (body.empty() ? "(none)" : body);
  };
  add("Options", identity.options);
  add("Build log", record.facts.build_log.substr(0, kTextBytesShown));
  add("Included files", includes);
  add("Device and driver", identity.device + "\n" + identity.driver);
  return to_qt(printable(text));
}

QString work_group_text(const KernelSignature& kernel) {
  const auto& [x, y, z] = kernel.required_work_group;
  if (x == 0) return "up to " + count_text(kernel.work_group_size);
  return QStringLiteral("%1 × %2 × %3").arg(x).arg(y).arg(z);
}

}  // namespace

EntryDetails::EntryDetails(QWidget* parent)
    : QStackedWidget(parent),
      title_(theme::heading({})),
      reason_(theme::caption()),
      source_(new CodeEditor(CodeEditor::Language::OpenClC)),
      kernels_(new QTreeWidget),
      build_(text_view("Options and build log")),
      binary_(text_view("Binary")),
      binary_note_(theme::caption()),
      save_(new QPushButton("Save binary…")) {
  reason_->setWordWrap(false);
  reason_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  source_->set_read_only(true);
  source_->text_area()->setAccessibleName("Source");
  kernels_->setAccessibleName("Kernels");
  kernels_->setRootIsDecorated(false);
  kernels_->setHeaderLabels({"Kernel", "Work-group size", "Local memory", "Private memory"});
  QTreeWidgetItem* header = kernels_->headerItem();
  header->setToolTip(1, "The work-group size that the kernel allows or requires");
  header->setToolTip(2, "Local memory of a work-group, without that of its arguments");
  header->setToolTip(3, "Private memory of a work-item, as the driver reports it");
  for (int column = 1; column < header->columnCount(); ++column)
    header->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  kernels_->header()->setStretchLastSection(false);
  kernels_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  kernels_->header()->setSectionResizeMode(0, QHeaderView::Stretch);

  auto* tabs = new QTabWidget;
  tabs->setAccessibleName("Parts of the entry");
  tabs->addTab(source_, "Source");
  tabs->addTab(kernels_, "Kernels");
  tabs->addTab(build_, "Options and log");
  tabs->addTab(make_binary_tab(), "Binary");

  auto* content = new QWidget;
  auto* layout = new QVBoxLayout(content);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(0);
  auto* heading = new QHBoxLayout;
  heading->setSpacing(theme::kMargin);
  heading->addWidget(title_);
  heading->addWidget(reason_, 1);
  layout->addLayout(heading);
  layout->addWidget(tabs, 1);
  addWidget(
      new EmptyState("No program selected", "Select one to see its source, kernels, build log and binary."));
  addWidget(content);
}

QWidget* EntryDetails::make_binary_tab() {
  binary_->setLineWrapMode(QPlainTextEdit::NoWrap);
  connect(save_, &QPushButton::clicked, this, &EntryDetails::save_requested);
  auto* side = new QVBoxLayout;
  side->addWidget(binary_note_);
  side->addWidget(save_);
  side->addStretch();
  auto* tab = new QWidget;
  auto* layout = new QHBoxLayout(tab);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(binary_, 5);
  layout->addLayout(side, 1);
  return tab;
}

void EntryDetails::show_record(std::shared_ptr<const CacheRecord> record) {
  record_ = std::move(record);
  setCurrentIndex(record_ ? 1 : 0);
  if (!record_) return;
  const CacheSummary& summary = record_->summary;
  const QString routine = to_qt(printable_line(summary.identity.routine));
  title_->setText(title_->fontMetrics().elidedText(routine, Qt::ElideMiddle, kWidestTitle));
  reason_->setText(QStringLiteral("Compiled in %1, because %2.")
                       .arg(time_text(summary.build_ms), to_qt(printable_line(summary.reason))));
  if (const QString source = to_qt(record_->source); source != source_->text()) source_->set_text(source);
  build_->setPlainText(build_text(*record_));
  show_kernels();
  show_binary();
}

void EntryDetails::show_kernels() {
  kernels_->clear();
  for (const KernelSignature& kernel : record_->facts.kernels) {
    auto* item =
        new QTreeWidgetItem(kernels_, {to_qt(printable_line(declaration(kernel))), work_group_text(kernel),
                                       bytes_text(kernel.local_bytes), bytes_text(kernel.private_bytes)});
    item->setToolTip(0, theme::plain_tooltip(to_qt(printable_line(declaration(kernel)))));
    item->setToolTip(1, "Best in multiples of " + count_text(kernel.preferred_multiple));
    for (int column = 1; column < item->columnCount(); ++column)
      item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  }
}

void EntryDetails::show_binary() {
  const std::string_view binary = record_->binary;
  save_->setEnabled(!binary.empty());
  const bool as_text = is_text(binary);
  const std::size_t limit = as_text ? kTextBytesShown : kDumpBytesShown;
  const std::string_view shown = binary.substr(0, limit);
  binary_->setPlainText(as_text ? to_qt(shown.substr(0, shown.find('\0'))) : hex_dump(shown));

  QString note = bytes_text(binary.size()) + (as_text ? " of text." : ", not text.");
  if (binary.size() > limit) note += " The first " + bytes_text(limit) + " are shown.";
  binary_note_->setText(binary.empty() ? "The driver has not handed over a binary yet." : note);
}

}  // namespace clscope
