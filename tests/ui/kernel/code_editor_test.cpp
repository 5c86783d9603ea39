#include "ui/widgets/code_editor.h"

#include <gtest/gtest.h>

#include <QApplication>
#include <QLineEdit>
#include <QSignalSpy>
#include <QTest>

namespace clscope {
namespace {

// As a keyboard does: to the list of completions while it is open.
void press(CodeEditor& editor, const QString& keys) {
  for (const QChar key : keys) {
    QWidget* target =
        QApplication::activePopupWidget() != nullptr ? QApplication::activePopupWidget() : editor.text_area();
    if (key == '\n') {
      QTest::keyClick(target, Qt::Key_Return);
    } else {
      QTest::keyClick(target, key.toLatin1());
    }
  }
}

TEST(CodeEditor, CompletesNamesAsTheyAreQuotedButLeavesWholeWordsAndStringsAlone) {
  CodeEditor editor(CodeEditor::Language::Sql);
  editor.show();
  ASSERT_TRUE(QTest::qWaitForWindowActive(&editor));
  editor.set_completions({"fare", "fare_class", "\"Cost Total\""});
  press(editor, "sel\n cos\n, fare\n'fa\n");
  EXPECT_EQ(editor.text().toStdString(), "SELECT \"Cost Total\", fare\n'fa\n");
}

TEST(CodeEditor, AnEditClearsAnSqlErrorAndOnlyTheUsersEditsCountAsEdited) {
  CodeEditor editor(CodeEditor::Language::Sql);
  const QSignalSpy edited(&editor, &CodeEditor::text_edited);
  const QSignalSpy submitted(&editor, &CodeEditor::submitted);
  editor.set_text("'é'\n, wrong");
  editor.mark_error(7, 5, "unknown");
  EXPECT_EQ(std::pair(editor.markers().at(0).line, editor.markers().at(0).column), std::pair(2, 3));
  QTest::keyClick(editor.text_area(), Qt::Key_Return, Qt::ControlModifier);
  EXPECT_EQ(submitted.size(), 1);
  EXPECT_EQ(edited.size(), 0);
  EXPECT_FALSE(editor.is_modified());
  press(editor, "x");
  EXPECT_EQ(edited.size(), 1);
  EXPECT_TRUE(editor.markers().isEmpty());
}

TEST(CodeEditor, IndentsNewLinesAsTheFileDoes) {
  for (const QString& step : {QString("    "), QString("\t")}) {
    CodeEditor editor(CodeEditor::Language::OpenClC);
    editor.set_text(QString("void f() {\n>if (a) b;\n}\n").replace('>', step));
    editor.go_to(2, 99);
    press(editor, "\nif (c) {\nd;\n}\ne;");
    EXPECT_EQ(editor.text().replace(step, ">").toStdString(),
              "void f() {\n>if (a) b;\n>if (c) {\n>>d;\n>}\n>e;\n}\n");
  }
}

TEST(CodeEditor, CommentsLinesOutAndInAgain) {
  CodeEditor editor(CodeEditor::Language::OpenClC);
  const QString text = "  a;\n\n    // é\n";
  editor.set_text(text);
  QTest::keyClick(editor.text_area(), Qt::Key_A, Qt::ControlModifier);
  editor.toggle_comment();
  EXPECT_EQ(editor.text().toStdString(), "  // a;\n\n  //   // é\n");
  editor.toggle_comment();
  EXPECT_EQ(editor.text(), text);
}

TEST(CodeEditor, FindsForwardsAndBackwardsAroundTheEnd) {
  CodeEditor editor(CodeEditor::Language::OpenClC);
  editor.set_text("a\né sum\nb\nSum\n");
  editor.show_find();
  auto* field = editor.findChild<QLineEdit*>();
  QTest::keyClicks(field, "sum");
  QList<int> lines{editor.current_line()};
  for (const auto modifier : {Qt::NoModifier, Qt::NoModifier, Qt::ShiftModifier}) {
    QTest::keyClick(field, Qt::Key_Return, modifier);
    lines << editor.current_line();
  }
  EXPECT_EQ(lines, (QList<int>{2, 4, 2, 4}));
}

}  // namespace
}  // namespace clscope
