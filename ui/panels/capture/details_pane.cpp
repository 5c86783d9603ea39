#include "ui/panels/capture/details_pane.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTabWidget>
#include <QTreeWidget>

#include "engine/text/utf8.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/copy_action.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {

DetailsPane::DetailsPane()
    : title_(theme::heading({})),
      text_(theme::plain_label()),
      open_(new QPushButton),
      tabs_(new QTabWidget),
      facts_(new QTreeWidget),
      source_(new CodeEditor(CodeEditor::Language::OpenClC)) {
  for (QLabel* label : {title_, text_}) {
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(1);
  }
  facts_->setAccessibleName(tr("Details"));
  facts_->setColumnCount(2);
  facts_->setHeaderHidden(true);
  facts_->setRootIsDecorated(false);
  facts_->setItemsExpandable(false);
  facts_->setIndentation(theme::kMargin);
  facts_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
  offer_copy(facts_, [this] {
    if (const QTreeWidgetItem* item = facts_->currentItem())
      QGuiApplication::clipboard()->setText(item->text(1));
  });
  source_->set_read_only(true);
  source_->text_area()->setAccessibleName(tr("Captured source"));
  tabs_->addTab(facts_, tr("Details"));
  tabs_->addTab(source_, tr("Source"));

  auto* top = new QHBoxLayout;
  top->addWidget(title_, 1);
  top->addWidget(open_);
  auto* shown = new QWidget;
  auto* layout = new QVBoxLayout(shown);
  layout->setContentsMargins({});
  layout->setSpacing(theme::kSpacing);
  layout->addLayout(top);
  layout->addWidget(text_);
  layout->addWidget(tabs_, 1);
  addWidget(new EmptyState(tr("Nothing is selected"),
                           tr("Click a row, or a bar on the timeline. Double-click a launch to replay it.")));
  addWidget(shown);

  connect(open_, &QPushButton::clicked, this, [this] { Q_EMIT opened(opens_); });
  for (const auto signal : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated}) {
    connect(facts_, signal, this, [this](const QTreeWidgetItem* item) {
      if (const QVariant link = item->data(0, Qt::UserRole); link.isValid())
        Q_EMIT picked(links_.at(link.toUInt()));
    });
  }
}

void DetailsPane::show_details(const PickDetails& details) {
  setCurrentIndex(details.title.empty() ? 0 : 1);
  title_->setText(to_qt(printable_line(details.title)));
  text_->setText(to_qt(printable(details.text)).trimmed().section('\n', 0, 3));
  text_->setVisible(!text_->text().isEmpty());
  opens_ = details.opens;
  open_->setVisible(opens_.kind != Pick::Kind::None);
  open_->setText(opens_.kind == Pick::Kind::Launch ? tr("Replay") : tr("Open in the editor"));
  open_->setToolTip(opens_.kind == Pick::Kind::Launch
                        ? tr("Run the selected launches on the Kernel page, with their captured buffers")
                        : tr("Open this program on the Kernel page"));
  show_facts(details);
  tabs_->setTabEnabled(1, !details.source.empty());
  if (const QString source = to_qt(details.source); source != source_->text()) source_->set_text(source);
  if (details.source_line > 0) {
    QWidget* focused = window()->focusWidget();
    source_->go_to(details.source_line);
    if (focused != nullptr) focused->setFocus();
  }
}

void DetailsPane::show_facts(const PickDetails& details) {
  facts_->clear();
  links_.clear();
  for (const PickDetails::Section& section : details.sections) {
    auto* heading = new QTreeWidgetItem(facts_, {to_qt(section.title)});
    heading->setFont(0, theme::heading_font());
    heading->setFlags(Qt::ItemIsEnabled);
    for (const PickDetails::Fact& fact : section.facts) {
      auto* item =
          new QTreeWidgetItem(heading, {to_qt(printable_line(fact.name)), to_qt(printable_line(fact.value))});
      item->setToolTip(1, theme::plain_tooltip(item->text(1)));
      if (fact.link.kind == Pick::Kind::None) continue;
      item->setForeground(1, palette().link());
      item->setData(0, Qt::UserRole, static_cast<uint>(links_.size()));
      links_.push_back(fact.link);
    }
  }
  facts_->expandAll();
}

}  // namespace clscope
