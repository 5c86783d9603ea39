// A small window from which the file named by the argument can be dragged, as from a file manager.
#include <QApplication>
#include <QDrag>
#include <QMimeData>
#include <QUrl>
#include <QWidget>

namespace {

class DragSource : public QWidget {
  void mouseMoveEvent(QMouseEvent* /*event*/) override {
    auto* data = new QMimeData;
    data->setUrls({QUrl::fromLocalFile(QApplication::arguments().value(1))});
    auto* drag = new QDrag(this);
    drag->setMimeData(data);
    drag->exec(Qt::CopyAction | Qt::MoveAction, Qt::MoveAction);
  }
};

}  // namespace

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  DragSource source;
  source.setWindowTitle("drag source");
  source.setWindowFlag(Qt::BypassWindowManagerHint);
  source.resize(80, 80);
  source.show();
  return QApplication::exec();
}
