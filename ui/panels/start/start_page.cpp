#include "ui/panels/start/start_page.h"

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QPushButton>

#include "ui/device_choice.h"
#include "ui/widgets/icon.h"
#include "ui/widgets/recent_list.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr int kCardWidth = 290;
constexpr int kCardMargin = 14;

QString devices_text(const DeviceChoice& devices) {
  const std::size_t found = devices.list().devices.size();
  if (devices.is_scanning()) return StartPage::tr("Looking for this machine's OpenCL devices…");
  if (devices.active().empty())
    return StartPage::tr("No device here can run kernels. The doctor says why, and what to do about it.");
  return StartPage::tr("%1 here. See properties and measured speeds, or find a missing GPU.")
      .arg(count_text(found, "device"));
}

}  // namespace

struct StartPage::Card {
  const char* icon;
  QString title;
  QLabel* text;
  std::array<std::pair<QString, Wish>, 2> buttons;
};

StartPage::StartPage(const DeviceChoice& devices, QWidget* parent) : Page(parent) {
  QLabel* about_devices = theme::caption(devices_text(devices));
  for (const auto signal : {&DeviceChoice::list_changed, &DeviceChoice::active_changed})
    connect(&devices, signal, this,
            [&devices, about_devices] { about_devices->setText(devices_text(devices)); });
  const std::array<Card, 4> cards{{
      {"capture",
       tr("Record a program"),
       theme::caption(tr("See every call, build and launch of any OpenCL program, and what makes it slow.")),
       {{{tr("Record…"), Wish::Record}, {tr("Try the sample"), Wish::RecordSample}}}},
      {"kernel",
       tr("Open a kernel"),
       theme::caption(tr("Run it without a host program and read its printf. Check, profile and tune it.")),
       {{{tr("Open…"), Wish::OpenKernel}, {tr("Try the sample"), Wish::SampleKernel}}}},
      {"devices",
       tr("Look at the devices"),
       about_devices,
       {{{tr("Show them"), Wish::Devices}, {tr("Open a report…"), Wish::OpenReport}}}},
      {"query",
       tr("Query a file"),
       theme::caption(tr("SQL and charts over a table or a log: bounds at once, then the exact answer.")),
       {{{tr("Open…"), Wish::OpenData}, {tr("Try the sample"), Wish::SampleData}}}},
  }};
  auto* row = new QHBoxLayout;
  row->addStretch();
  for (const Card& card : cards) row->addWidget(make_card(card), 100);
  row->addStretch();
  auto* recent = new RecentList;
  connect(recent, &RecentList::file_wanted, this,
          [this](const QString& path) { Q_EMIT open_requested({path}); });

  auto* layout = new QVBoxLayout(this);
  layout->addStretch(2);
  for (QLabel* label :
       {theme::heading(tr("What would you like to do?"), 1.6),
        theme::caption(
            tr("Or drop a program, a capture, a kernel, a device report or a data file anywhere."))}) {
    label->setAlignment(Qt::AlignCenter);
    layout->addWidget(label);
  }
  layout->addSpacing(kCardMargin);
  layout->addLayout(row);
  layout->addSpacing(kCardMargin);
  layout->addWidget(recent);
  layout->addStretch(3);
  setFocusProxy(findChild<QPushButton*>());
}

QWidget* StartPage::make_card(const Card& card) {
  auto* frame = new QFrame;
  frame->setFrameShape(QFrame::StyledPanel);
  frame->setBackgroundRole(QPalette::Base);
  frame->setAutoFillBackground(true);
  frame->setMaximumWidth(kCardWidth);
  auto* layout = new QVBoxLayout(frame);
  layout->setContentsMargins(kCardMargin, kCardMargin, kCardMargin, kCardMargin);
  layout->addWidget(theme::heading(card.title, 1.2));
  card.text->setAlignment(Qt::AlignTop);
  layout->addWidget(card.text, 1);
  layout->addSpacing(theme::kSpacing);
  for (const auto& [text, wish] : card.buttons) {
    auto* button = wish == card.buttons.front().second ? new QPushButton(line_icon(card.icon), ' ' + text)
                                                       : new QPushButton(text);
    button->setAccessibleName(card.title + ": " + text);
    connect(button, &QPushButton::clicked, this, [this, wish = wish] { Q_EMIT wished(wish); });
    layout->addWidget(button);
  }
  return frame;
}

}  // namespace clscope
