#include "ui/panels/import/import_panel.h"

#include <gmock/gmock.h>

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTableView>
#include <QTest>

#include "tests/support/imported.h"
#include "tests/support/places.h"
#include "ui/widgets/message_bar.h"

namespace clscope::test {
namespace {

using testing::HasSubstr;

// Imports again whenever the panel asks, as the Query page does.
class ImportPanelTest : public testing::Test {
 protected:
  void open(std::string_view bytes) {
    file_ = folder_.write("data.csv", bytes);
    QObject::connect(
        &panel_, &ImportPanel::options_changed, &panel_,
        [this](const ImportOptions& options) { load(options); }, Qt::QueuedConnection);
    panel_.resize(1000, 300);
    panel_.show();
    load({});
  }

  void load(const ImportOptions& options) {
    try {
      const ImportedTable imported = import_table({file_}, options);
      table_ = spelled(*imported.table);
      panel_.show_import(options, imported);
    } catch (const ImportError& error) {
      table_ = "refused";
      panel_.show_failure(options, error);
    }
  }

  template <class Widget, class Test>
  Widget* shown(const Test& test) const {
    QCoreApplication::processEvents();
    for (Widget* widget : panel_.findChildren<Widget*>()) {
      if (widget->isVisible() && test(*widget)) return widget;
    }
    throw std::runtime_error("no such control is shown");
  }

  template <class Widget>
  Widget* named(const QString& name) const {
    return shown<Widget>([&](const Widget& widget) { return widget.accessibleName() == name; });
  }

  void click(const QString& text) const {
    QTest::mouseClick(shown<QPushButton>([&](const QPushButton& button) { return button.text() == text; }),
                      Qt::LeftButton);
  }

  const std::string& table() const {
    QCoreApplication::processEvents();
    return table_;
  }

  ScratchFolder folder_;
  std::filesystem::path file_;
  ImportPanel panel_;
  std::string table_;
};

TEST_F(ImportPanelTest, ShowsWhatWasDetectedWithAPreview) {
  open("Prices\nitem;price\n<b>lamp</b>;2,5\nrug;\n");
  EXPECT_EQ(named<QComboBox>("Separator")->currentText(), "semicolon (detected)");
  EXPECT_EQ(named<QComboBox>("Encoding")->currentText(), "utf-8 (detected)");
  EXPECT_EQ(named<QLineEdit>("Header line")->placeholderText(), "2 (detected)");
  EXPECT_EQ(named<QComboBox>("Type of price")->currentText(), "decimal");
  QAbstractItemModel* model = panel_.findChild<QTableView*>()->model();
  const QAbstractItemModelTester tester(model, QAbstractItemModelTester::FailureReportingMode::Fatal);
  EXPECT_EQ(model->index(1, 0).data().toString(), "<b>lamp</b>");
  EXPECT_EQ(model->index(2, 1).data().toString(), "NULL");
  panel_.clear();
  EXPECT_EQ(model->rowCount(), 0);
}

TEST_F(ImportPanelTest, OneClickReadsOddCellsAsNull) {
  open("acres,n\n160,1\n\"140,000 sq. miles\",2\n5,3\n");
  click("Read it as NULL");
  EXPECT_EQ(table(), "acres integer: 160|NULL|5; n integer: 1|2|3");
  click("Detect everything again");
  EXPECT_THAT(table(), HasSubstr("acres text"));
}

TEST_F(ImportPanelTest, ARefusedFileShowsItsLinesAndTheWaysOut) {
  open("a,b\n1,2\n3,4,5\n");
  const MessageBar* error =
      shown<MessageBar>([](const MessageBar& bar) { return bar.tone() == theme::Tone::Error; });
  EXPECT_THAT(error->text().toStdString(), HasSubstr("Line 3"));
  EXPECT_THAT(named<QPlainTextEdit>("The first lines of the file")->toPlainText().toStdString(),
              HasSubstr(" 2  1,2"));
  click("Keep the further cells");
  EXPECT_EQ(table(), "a integer: 1|3; b integer: 2|4; column3 integer: NULL|5");
}

TEST_F(ImportPanelTest, TypesAndSettingsAreOverriddenByKeyboard) {
  open("a,b\n1,2\n3,-9\n");
  QTest::keyClick(named<QComboBox>("Type of a"), Qt::Key_F);
  EXPECT_EQ(table(), "a float: 1.0|3.0; b integer: 2|-9");

  const auto type = [&](const QString& name, const QString& text) {
    auto* field = named<QLineEdit>(name);
    QTest::keyClicks(field, text);
    QTest::keyClick(field, Qt::Key_Return);
  };
  type("Also NULL", "-9 1");
  EXPECT_EQ(table(), "a float: NULL|3.0; b integer: 2|NULL");
  type("Header line", "2");
  EXPECT_EQ(table(), "1 integer: 3; 2 text: NULL");
  type("Last data line", "x");
  EXPECT_THAT(shown<MessageBar>([](const MessageBar& bar) { return bar.tone() == theme::Tone::Error; })
                  ->text()
                  .toStdString(),
              HasSubstr("cannot be \"x\""));
}

TEST_F(ImportPanelTest, ASeparatorCanBeTyped) {
  open("a:b\n1:2\n");
  QLineEdit* field = named<QComboBox>("Separator")->lineEdit();
  field->selectAll();
  QTest::keyClicks(field, ":");
  QTest::keyClick(field, Qt::Key_Return);
  EXPECT_EQ(table(), "a integer: 1; b integer: 2");
}

TEST_F(ImportPanelTest, BinaryDataOffersElementTypes) {
  open(std::string_view("\1\0\0\0\2\0\0\0", 8));
  click("Read it as int32");
  EXPECT_EQ(table(), "value integer: 1|2");
  EXPECT_EQ(named<QComboBox>("Elements")->currentText(), "int32");
}

}  // namespace
}  // namespace clscope::test
