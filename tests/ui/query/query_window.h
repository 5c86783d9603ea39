// The real window on its Query page, with what a user does there and what they read off it.
#pragma once

#include <gmock/gmock.h>

#include <QWidget>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "tests/support/places.h"
#include "ui/engine_link.h"
#include "ui/widgets/chart_view.h"
#include "ui/window/main_window.h"

namespace clscope {

class QueryPage;
class ResultGrid;

class QueryWindow : public testing::Test {
 protected:
  QueryWindow();

  template <class Widget>
  Widget& find(const char* name) const {
    auto* widget = window_.findChild<Widget*>(name);
    if (widget == nullptr) throw std::logic_error(std::string("no widget called ") + name);
    return *widget;
  }
  QueryPage& page() const;
  ResultGrid& grid() const;
  ChartView& chart(const char* name = "chart") const { return find<ChartView>(name); }

  // Each of these returns once the window is idle.
  void settle() const;
  void drop(const std::vector<std::filesystem::path>& files);
  void run(const std::string& sql) const;
  void show_tab(const char* title) const;
  void click_column(const char* table, const char* column) const;
  void press_button(const char* text) const;

  static void wait_until(const std::function<bool()>& condition);
  std::string text(const char* label) const;
  std::string message(const char* bar) const;
  std::string sql() const;
  // The Result tab's cells.
  std::vector<std::vector<std::string>> result() const;
  // The rows in a histogram's solid bars, and in its bars and bands together.
  static std::pair<double, double> bar_totals(const ChartView& view);

  // Row i of `rows` has n = i, fare = i % 1000 / 10, hour = i * 7 % 24, kind = "abc"[i % 3], and a tip of
  // i % 50 that is NULL in every tenth row.
  std::filesystem::path write_rides(int rows = 10'000, const char* name = "rides.csv") const;

  test::ScratchFolder folder_;
  EngineLink link_;
  MainWindow window_{link_};
};

}  // namespace clscope
