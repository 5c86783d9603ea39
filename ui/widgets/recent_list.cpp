#include "ui/widgets/recent_list.h"

#include <QBoxLayout>
#include <QDir>
#include <QLabel>
#include <QPushButton>

#include "ui/recent_files.h"
#include "ui/widgets/theme.h"

namespace clscope {
namespace {

constexpr int kWidth = 520;
constexpr int kMostShownFiles = 5;

}  // namespace

RecentList::RecentList(QWidget* parent) : QWidget(parent) {
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  connect(&RecentFiles::instance(), &RecentFiles::changed, this, &RecentList::show_files);
  show_files();
}

void RecentList::show_files() {
  auto& column = static_cast<QVBoxLayout&>(*layout());
  while (const QLayoutItem* item = column.takeAt(0)) {
    item->widget()->hide();
    item->widget()->deleteLater();
    delete item;
  }
  const QStringList paths = RecentFiles::paths().mid(0, kMostShownFiles);
  if (!paths.isEmpty()) column.addWidget(theme::caption(tr("Recent files")), 0, Qt::AlignCenter);
  for (const QString& path : paths) {
    QString text = path;
    if (text.startsWith(QDir::homePath() + '/')) text.replace(0, QDir::homePath().size(), "~");
    auto* button = new QPushButton(fontMetrics().elidedText(text, Qt::ElideLeft, kWidth).replace('&', "&&"));
    button->setObjectName("recent");
    button->setFlat(true);
    button->setForegroundRole(QPalette::Link);
    button->setCursor(Qt::PointingHandCursor);
    button->setToolTip(theme::plain_tooltip(path));
    connect(button, &QPushButton::clicked, this, [this, path] { Q_EMIT file_wanted(path); });
    column.addWidget(button, 0, Qt::AlignCenter);
  }
}

}  // namespace clscope
