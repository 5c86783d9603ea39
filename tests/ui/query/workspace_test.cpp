#include <QComboBox>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QSlider>
#include <QTest>
#include <QTimer>

#include "engine/system/files/mapped_file.h"
#include "tests/ui/query/query_window.h"
#include "ui/panels/query/query_page.h"
#include "ui/panels/query/state/row_feed.h"
#include "ui/panels/query/state/table_set.h"
#include "ui/panels/query/views/query_bar.h"
#include "ui/panels/query/views/rows_pane.h"

namespace clscope {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Workspaces = QueryWindow;

TEST_F(Workspaces, Version1Opens) {
  drop({test::source_folder() / "tests/ui/query/fixtures/version1.clscope"});
  EXPECT_EQ(text("answer_0"), "5.75");
  EXPECT_EQ(find<QSlider>("bits").value(), 5);
  EXPECT_TRUE(chart().log_scale());
  EXPECT_TRUE(page().findChild<QueryBar*>()->history().queries().contains("SELECT max(weight) FROM parcels"));
}

TEST_F(Workspaces, ASavedOneOpensAfterItsFolderHasMoved) {
  std::filesystem::create_directory(folder_.path() / "before");
  drop({write_rides(300, "before/rides.csv"),
        folder_.write("before/kinds.csv", "kind,rate\na,1\nb,2\nc,3\n")});
  const std::string query = "SELECT sum(rate) FROM rides JOIN kinds ON rides.kind = kinds.kind";
  run(query);
  click_column("rides", "hour");
  page().save_workspace(QString::fromStdString(folder_.path() / "before/work.clscope"));
  std::filesystem::rename(folder_.path() / "before", folder_.path() / "after");
  drop({write_rides(5, "other.csv")});

  drop({folder_.path() / "after/work.clscope"});
  EXPECT_EQ(page().tables().tables().size(), 2U);
  EXPECT_EQ(sql(), query);
  EXPECT_EQ(text("answer_0"), "600");
  EXPECT_EQ(chart().chart().x.title.toStdString(), "hour");
}

TEST_F(Workspaces, HoldOnlyTheQueriesOnTheirOwnTables) {
  page().findChild<QueryBar*>()->history().add("SELECT 'from the last session'");
  drop({folder_.write("patients.csv", "name,age\nAda,36\n")});
  run("SELECT age FROM patients WHERE name = 'Ada'");
  find<QAction>("close_table").trigger();
  drop({write_rides(300)});
  run("SELECT max(fare) FROM rides");
  run("SELECT min(fare) FROM rides");
  page().save_workspace(QString::fromStdString(folder_.path() / "work.clscope"));
  EXPECT_THAT(read_file(folder_.path() / "work.clscope"),
              AllOf(HasSubstr("max(fare)"), Not(HasSubstr("Ada")), Not(HasSubstr("last session"))));
}

TEST_F(Workspaces, QuittingDuringAnExportAsksFirst) {
  drop({write_rides(300)});
  const std::filesystem::path file = folder_.path() / "out.csv";
  page().findChild<RowsPane*>()->export_rows(RowSource::Matching, QString::fromStdString(file));
  bool asked = false;
  QTimer::singleShot(0, [&] {
    auto* question = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
    asked = question != nullptr;
    if (asked) question->defaultButton()->click();
  });
  EXPECT_FALSE(window_.close());
  settle();
  EXPECT_TRUE(asked);
  EXPECT_EQ(std::ranges::count(read_file(file), '\n'), 301);
  EXPECT_TRUE(window_.close());
}

TEST_F(Workspaces, TheSettingsAreTheUsersAlone) {
  QSettings settings;
  settings.setValue("query/history", "SELECT 1");
  settings.sync();
  EXPECT_EQ(std::filesystem::status(settings.fileName().toStdString()).permissions(),
            std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
}

TEST_F(Workspaces, ANewerOrDamagedOneIsRefusedAndNothingIsLost) {
  drop({write_rides(300)});
  drop({folder_.write("new.clscope", R"({"format": "clscope-workspace", "version": 2})")});
  EXPECT_THAT(message("table_message"),
              AllOf(HasSubstr("new.clscope"), HasSubstr("version 2"), HasSubstr("newer")));
  drop({folder_.write("cut.clscope", "{\n\"format\": \"clscope-workspace\",\n\"version\": ]")});
  EXPECT_THAT(message("table_message"), HasSubstr("line 3"));
  drop({folder_.write(
      "moved.clscope",
      R"({"format": "clscope-workspace", "version": 1, "tables": [{"name": "x", "files": ["gone.csv"]}]})")});
  EXPECT_THAT(message("table_message"), HasSubstr("gone.csv"));
  EXPECT_EQ(text("answer_0"), "300");
}

}  // namespace
}  // namespace clscope
