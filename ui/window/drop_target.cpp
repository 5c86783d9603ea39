#include "ui/window/drop_target.h"

#include <QApplication>
#include <QDropEvent>
#include <QFileInfo>
#include <QMimeData>
#include <QPainter>
#include <QWindow>

#include "ui/widgets/theme.h"
#include "ui/window/page_stack.h"

namespace clscope {
namespace {

QStringList local_files(const QMimeData* data) {
  QStringList paths;
  if (data == nullptr) return paths;
  for (const QUrl& url : data->urls()) {
    if (url.isLocalFile()) paths << url.toLocalFile();
  }
  return paths;
}

}  // namespace

DropTarget::DropTarget(QWidget& window, PageStack& pages) : QWidget(&window), pages_(pages) {
  setObjectName("drop_hint");
  setAttribute(Qt::WA_TransparentForMouseEvents);
  hide();
  window.setAcceptDrops(true);
  // Editors would otherwise take a dropped file as text.
  QApplication::instance()->installEventFilter(this);
}

bool DropTarget::eventFilter(QObject* watched, QEvent* event) {
  const QEvent::Type type = event->type();
  if (type < QEvent::DragEnter || type > QEvent::Drop) return false;
  const auto* widget = qobject_cast<QWidget*>(watched);
  if (watched != window()->windowHandle() && (widget == nullptr || widget->window() != window()))
    return false;
  if (type != QEvent::DragLeave) return take(*static_cast<QDropEvent*>(event));
  hide();
  return false;
}

bool DropTarget::take(QDropEvent& event) {
  if (event.type() != QEvent::DragMove || isHidden()) {
    const QStringList paths = local_files(event.mimeData());
    if (paths.isEmpty()) return false;
    if (event.type() == QEvent::Drop) {
      hide();
      pages_.open_files(paths);
    } else {
      show_hint(paths);
    }
  }
  // Accepting a move would let a file manager delete the file.
  event.setDropAction(event.possibleActions().testFlag(Qt::CopyAction) ? Qt::CopyAction : Qt::LinkAction);
  event.setAccepted(event.dropAction() != Qt::MoveAction);
  return true;
}

void DropTarget::show_hint(const QStringList& paths) {
  title_ = paths.size() == 1 ? tr("Drop to open %1").arg(QFileInfo(paths.front()).fileName())
                             : tr("Drop to open %1 files").arg(paths.size());
  hint_.clear();
  setAccessibleName(title_);
  pages_.find_pages(paths.first(1), [this, title = title_](const PageStack::Claims& claims) {
    if (title != title_) return;
    const auto page = static_cast<std::size_t>(claims.front().page.value_or(PageId::Query));
    hint_ = tr("on the %1 page").arg(kPageNames[page].title);
    setAccessibleName(title_ + " " + hint_);
    update();
  });
  setGeometry(parentWidget()->rect());
  raise();
  show();
}

void DropTarget::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  QColor veil = theme::background(theme::Tone::Note);
  veil.setAlphaF(0.93F);
  painter.fillRect(rect(), veil);
  painter.setPen(QPen(theme::text(theme::Tone::Note), 2, Qt::DashLine));
  const QRect frame = rect().adjusted(16, 16, -16, -16);
  painter.drawRoundedRect(frame, 12, 12);

  painter.setPen(palette().color(QPalette::WindowText));
  painter.drawText(frame.adjusted(0, frame.height() / 2 + theme::kSpacing, 0, 0), Qt::AlignHCenter, hint_);
  painter.setFont(theme::heading_font(1.8));
  painter.drawText(frame.adjusted(0, 0, 0, -frame.height() / 2), Qt::AlignHCenter | Qt::AlignBottom,
                   painter.fontMetrics().elidedText(title_, Qt::ElideMiddle, frame.width()));
}

}  // namespace clscope
