#include "tests/ui/query/query_window.h"

#include <QDropEvent>
#include <QLabel>
#include <QMimeData>
#include <QPushButton>
#include <QTabWidget>
#include <QTest>
#include <QTreeView>
#include <QWindow>

#include "ui/models/columns_model.h"
#include "ui/models/result_model.h"
#include "ui/panels/query/query_page.h"
#include "ui/panels/query/views/result_grid.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/message_bar.h"
#include "ui/window/page_stack.h"

namespace clscope {

QueryWindow::QueryWindow() {
  window_.resize(1280, 720);
  window_.show();
  window_.activateWindow();
}

QueryPage& QueryWindow::page() const { return *window_.findChild<QueryPage*>(); }
ResultGrid& QueryWindow::grid() const {
  return *qobject_cast<ResultGrid*>(find<QWidget>("rows").parentWidget());
}

void QueryWindow::wait_until(const std::function<bool()>& condition) {
  if (!QTest::qWaitFor(condition, 300'000)) throw std::runtime_error("the window never got there");
}

void QueryWindow::settle() const {
  int idle_looks = 0;
  wait_until([&] {
    idle_looks = window_.is_busy() ? 0 : idle_looks + 1;
    return idle_looks > 2;
  });
}

void QueryWindow::drop(const std::vector<std::filesystem::path>& files) {
  QList<QUrl> urls;
  for (const std::filesystem::path& file : files) urls << QUrl::fromLocalFile(QString::fromStdString(file));
  QMimeData data;
  data.setUrls(urls);
  const QPoint at = window_.rect().center();
  QDragEnterEvent enter(at, Qt::CopyAction, &data, Qt::LeftButton, {});
  QCoreApplication::sendEvent(window_.windowHandle(), &enter);
  QDropEvent dropped(at, Qt::CopyAction, &data, Qt::LeftButton, {});
  QCoreApplication::sendEvent(window_.windowHandle(), &dropped);
  EXPECT_TRUE(dropped.isAccepted());
  settle();
}

void QueryWindow::run(const std::string& sql) const {
  find<CodeEditor>("sql").replace_text(QString::fromStdString(sql));
  QTest::mouseClick(&find<QPushButton>("run"), Qt::LeftButton);
  settle();
}

void QueryWindow::show_tab(const char* title) const {
  QTabBar& tabs = *find<QTabWidget>("views").tabBar();
  for (int tab = 0; tab < tabs.count(); ++tab) {
    if (tabs.tabText(tab) == title) QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(tab).center());
  }
  settle();
}

void QueryWindow::click_column(const char* table, const char* column) const {
  auto& tree = find<QTreeView>("columns");
  const QModelIndex index = static_cast<ColumnsModel*>(tree.model())->index_of(table, column);
  tree.scrollTo(index);
  QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, tree.visualRect(index).center());
  settle();
}

void QueryWindow::press_button(const char* text) const {
  settle();
  for (QPushButton* button : page().findChildren<QPushButton*>()) {
    if (!button->isVisible() || !button->text().contains(text)) continue;
    button->click();
    return settle();
  }
  ADD_FAILURE() << "no button says " << text;
}

std::string QueryWindow::text(const char* label) const { return find<QLabel>(label).text().toStdString(); }
std::string QueryWindow::message(const char* bar) const { return find<MessageBar>(bar).text().toStdString(); }
std::string QueryWindow::sql() const { return find<CodeEditor>("sql").text().toStdString(); }

std::vector<std::vector<std::string>> QueryWindow::result() const {
  find<QTabBar>("row_tabs").setCurrentIndex(0);
  const ResultModel& model = grid().model();
  std::vector<std::vector<std::string>> rows(model.rowCount());
  for (int row = 0; row < model.rowCount(); ++row) {
    for (int column = 0; column < model.columnCount(); ++column) {
      rows[row].push_back(model.index(row, column).data().toString().toStdString());
    }
  }
  return rows;
}

std::pair<double, double> QueryWindow::bar_totals(const ChartView& view) {
  std::pair<double, double> totals;
  if (!view.has_data()) return {-1, -1};
  for (const ChartPoint& bar : view.chart().series.back().points) {
    totals.first += bar.y;
    totals.second += bar.high;
  }
  return totals;
}

std::filesystem::path QueryWindow::write_rides(int rows, const char* name) const {
  std::string csv = "n,fare,hour,kind,tip\n";
  for (int i = 0; i < rows; ++i) {
    csv += std::to_string(i) + ',' + std::to_string(i % 1000 / 10) + '.' + std::to_string(i % 10) + ',' +
           std::to_string(i * 7 % 24) + ',' + static_cast<char>('a' + i % 3) + ',' +
           (i % 10 == 0 ? "" : std::to_string(i % 50)) + '\n';
  }
  return folder_.write(name, csv);
}

}  // namespace clscope
