#include <QHeaderView>
#include <QTableView>

#include "engine/query/duckdb/process.h"
#include "engine/system/files/mapped_file.h"
#include "tests/ui/query/query_window.h"
#include "ui/panels/query/query_page.h"
#include "ui/panels/query/state/row_feed.h"
#include "ui/panels/query/state/table_set.h"
#include "ui/panels/query/views/rows_pane.h"

namespace clscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class DuckdbOnThePage : public QueryWindow {
 protected:
  void SetUp() override {
    if (!query::duckdb::find_program()) GTEST_SKIP() << "DuckDB is not installed";
  }
};

TEST_F(DuckdbOnThePage, ItsAnswerSaysWhyItHasNoBoundsAndIsChartedSortedAndExported) {
  drop({write_rides(300)});
  run("WITH a AS (SELECT kind, n FROM t WHERE n < 6) SELECT kind, sum(n) FROM a GROUP BY kind ORDER BY 1");
  EXPECT_EQ(text("stage"), "Answered by DuckDB");
  EXPECT_EQ(text("why_no_bounds"), "No bounds: WITH is not supported on the device.");
  EXPECT_THAT(result(), ElementsAre(ElementsAre("a", "3"), ElementsAre("b", "5"), ElementsAre("c", "7")));
  EXPECT_EQ(chart().chart().title.toStdString(), "sum(n) by kind");
  for (int click = 0; click < 2; ++click) {
    Q_EMIT find<QTableView>("rows").horizontalHeader()->sectionClicked(1);
    settle();
  }
  page().findChild<RowsPane*>()->export_rows(RowSource::Result,
                                             QString::fromStdString(folder_.path() / "out.csv"));
  settle();
  EXPECT_EQ(read_file(folder_.path() / "out.csv"), "kind,sum(n)\nc,7\nb,5\na,3\n");
  for (const char* tab : {"Linked", "Convergence", "Explain", "Chart"}) show_tab(tab);

  run("SELECT count(*) FROM t");
  EXPECT_EQ(text("stage"), "Exact answer");
  EXPECT_FALSE(find<QWidget>("why_no_bounds").isVisible());
}

TEST_F(DuckdbOnThePage, ALongResultGetsAHistogramOfItsOwnRows) {
  drop({write_rides()});
  run("SELECT kind, n, hour - lag(hour, 1, 0) OVER (ORDER BY n) AS step FROM t");
  EXPECT_EQ(chart().chart().x.title.toStdString(), "step");
  EXPECT_EQ(bar_totals(chart()).first, 10'000);
}

TEST_F(DuckdbOnThePage, AQueryOpensItsFileUnlessAWorkspaceHasBeenOpened) {
  drop({write_rides(300)});
  const std::string first = folder_.write("first.csv", "n\n5\n");
  const std::string second = folder_.write("second.csv", "n\n6\n");
  run("SELECT max(n) FROM '" + first + "'");
  EXPECT_EQ(text("answer_0"), "5");

  page().save_workspace(QString::fromStdString(folder_.path() / "work.clscope"));
  drop({folder_.path() / "work.clscope"});
  EXPECT_EQ(text("answer_0"), "5");
  for (const char* clause : {"", " QUALIFY rank() OVER () = 1"}) {
    run("SELECT n FROM 'first.csv'" + std::string(clause));
    EXPECT_THAT(result(), ElementsAre(ElementsAre("5")));
    run("SELECT n FROM '" + second + "'" + clause);
    EXPECT_THAT(message("query_message"), HasSubstr("only if it is open"));
  }
  EXPECT_EQ(page().tables().tables().size(), 2U);
}

}  // namespace
}  // namespace clscope
