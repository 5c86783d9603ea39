#include "ui/panels/query/views/query_bar.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QSlider>
#include <algorithm>

#include "ui/panels/query/state/exploration.h"
#include "ui/panels/query/state/table_set.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr int kFewestLines = 2;
constexpr int kMostLines = 6;
constexpr int kMenuQueries = 20;

}  // namespace

QueryBar::QueryBar(Exploration& exploration, const TableSet& tables, QWidget* parent)
    : QWidget(parent),
      exploration_(exploration),
      editor_(new CodeEditor(CodeEditor::Language::Sql)),
      run_(new QPushButton(tr("Run"))),
      stop_(new QPushButton(tr("Stop"))),
      bits_(new QSlider(Qt::Horizontal)),
      bits_text_(new QLabel),
      exact_(new QCheckBox(tr("Refine to the exact answer"))),
      trace_(new QCheckBox(tr("Trace"))) {
  editor_->setObjectName("sql");
  editor_->text_area()->setAccessibleName(tr("SQL query"));
  editor_->set_placeholder(
      tr("SELECT count(*) FROM t WHERE …   Ctrl+Space completes a name, Ctrl+Enter runs."));
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(theme::kSpacing);
  layout->addWidget(editor_);
  layout->addLayout(make_controls());
  make_actions();

  connect(editor_, &CodeEditor::submitted, this, &QueryBar::run);
  connect(editor_, &CodeEditor::text_changed, this, &QueryBar::fit_editor);
  connect(editor_, &CodeEditor::text_edited, this, [this] { typed_ = true; });
  connect(run_, &QPushButton::clicked, this, &QueryBar::run);
  connect(stop_, &QPushButton::clicked, &exploration, &Exploration::stop);
  const auto pass_bits = [this] {
    bits_text_->setText(count_text(bits_->value(), "bit"));
    exploration_.set_bits(bits_->value(), bits_->isSliderDown());
  };
  connect(bits_, &QSlider::valueChanged, this, pass_bits);
  connect(bits_, &QSlider::sliderReleased, this, pass_bits);
  connect(exact_, &QCheckBox::toggled, &exploration, &Exploration::set_exact);
  connect(trace_, &QCheckBox::toggled, this, [this](bool on) {
    exploration_.set_trace(on);
    if (on) Q_EMIT trace_started();
  });
  connect(&exploration, &Exploration::sql_rewritten, this, &QueryBar::show_sql);
  connect(&exploration, &Exploration::findings_changed, this, &QueryBar::follow_stage);
  connect(&tables, &TableSet::tables_changed, this, [this, &tables] { offer_names(tables); });
  show_settings();
  follow_stage();
  fit_editor();
}

QLayout* QueryBar::make_controls() {
  run_->setObjectName("run");
  run_->setDefault(true);
  run_->setToolTip(tr("Run the query (Ctrl+Enter)"));
  stop_->setObjectName("stop");
  stop_->setToolTip(tr("Stop refining and keep the bounds so far (Esc)"));
  auto* history = new QPushButton(tr("History"));
  history->setToolTip(tr("Earlier queries (Alt+Up and Alt+Down step through them)"));
  auto* menu = new QMenu(history);
  menu->setObjectName("history");
  menu->setToolTipsVisible(true);
  history->setMenu(menu);
  connect(menu, &QMenu::aboutToShow, this, [this, menu] { fill_history_menu(*menu); });

  auto* label = new QLabel(tr("Approximation"));
  label->setBuddy(bits_);
  bits_->setObjectName("bits");
  bits_->setAccessibleName(tr("Approximation bits"));
  bits_->setRange(1, kMostBits);
  bits_->setPageStep(4);
  bits_->setMaximumWidth(220);
  bits_text_->setMinimumWidth(fontMetrics().horizontalAdvance(count_text(kMostBits, "bit")) + theme::kMargin);
  for (QWidget* part : std::initializer_list<QWidget*>{label, bits_, bits_text_}) {
    part->setToolTip(
        theme::plain_tooltip(tr("How many leading bits of each value the bounds are found from. Fewer "
                                "bits are quicker and leave more rows as maybe.")));
  }
  exact_->setObjectName("exact");
  exact_->setToolTip(tr("Turn it off to stop at the bounds"));
  trace_->setObjectName("trace");
  trace_->setToolTip(theme::plain_tooltip(
      tr("The select kernel prints the code, base and verdict of the first rows to the console")));

  auto* controls = new QHBoxLayout;
  for (QPushButton* button : {run_, stop_, history}) controls->addWidget(button);
  controls->addSpacing(2 * theme::kMargin);
  controls->addWidget(label);
  controls->addWidget(bits_, 4);
  controls->addWidget(bits_text_);
  controls->addWidget(exact_);
  controls->addStretch(1);
  controls->addWidget(trace_);
  return controls;
}

void QueryBar::make_actions() {
  const auto add = [this](const QString& text, const QList<QKeySequence>& keys, auto action) {
    menu_actions_ << new QAction(text, this);
    menu_actions_.back()->setShortcuts(keys);
    connect(menu_actions_.back(), &QAction::triggered, this, action);
  };
  add(tr("&Run"), {Qt::CTRL | Qt::Key_Return, Qt::Key_F5}, [this] { run(); });
  add(tr("&Stop"), {}, [this] { exploration_.stop(); });
  add(tr("&Edit the query"), {Qt::CTRL | Qt::Key_L}, [this] { editor_->text_area()->setFocus(); });
  add(tr("&Previous query"), {Qt::ALT | Qt::Key_Up}, [this] { step_history(1); });
  add(tr("&Next query"), {Qt::ALT | Qt::Key_Down}, [this] { step_history(-1); });
  add(tr("C&lear the WHERE"), {Qt::CTRL | Qt::Key_K}, [this] {
    show_sql(to_qt(Query(editor_->text().toStdString()).without_conditions().sql()));
    run();
  });
}

void QueryBar::show_settings() {
  const Question question = exploration_.question();
  bits_->setValue(question.bits);
  bits_text_->setText(count_text(question.bits, "bit"));
  exact_->setChecked(question.exact);
  trace_->setChecked(question.trace);
}

bool QueryBar::has_unrun_text() const {
  return typed_ && editor_->text().toStdString() != exploration_.question().query.sql();
}

void QueryBar::show_sql(const QString& sql) {
  if (std::exchange(typed_, false)) history_.add(editor_->text());
  if (editor_->text() != sql) editor_->replace_text(sql);
}

void QueryBar::run() {
  const QString sql = editor_->text();
  typed_ = false;
  history_.add(sql);
  exploration_.ask(sql.trimmed().isEmpty() ? "" : sql.toStdString());
}

void QueryBar::step_history(int direction) {
  if (const auto sql = history_.step(direction, editor_->text())) editor_->replace_text(*sql);
}

void QueryBar::fill_history_menu(QMenu& menu) {
  menu.clear();
  for (const QString& sql : history_.queries().mid(0, kMenuQueries)) {
    QString line = fontMetrics().elidedText(sql.simplified(), Qt::ElideMiddle, 700);
    menu.addAction(line.replace('&', "&&"), this,
                   [this, sql] {
                     show_sql(sql);
                     run();
                   })
        ->setToolTip(theme::plain_tooltip(sql));
  }
  if (menu.isEmpty()) menu.addAction(tr("No query has been run yet"))->setEnabled(false);
}

void QueryBar::offer_names(const TableSet& tables) {
  QStringList names;
  for (const LoadedTable& table : tables.tables()) {
    names << to_qt(sql_name(table.source.name));
    for (const Column& column : table.imported.table->columns) names << to_qt(sql_name(column.name));
    for (const std::string& column : table.imported.table->unread_columns) names << to_qt(sql_name(column));
  }
  names.removeDuplicates();
  editor_->set_completions(names);
}

void QueryBar::fit_editor() {
  const int letters = std::max(40, width() / QFontMetrics(theme::fixed_font()).horizontalAdvance('0') - 4);
  int lines = 0;
  for (const QString& line : editor_->text().left(kMostLines * letters).split('\n'))
    lines += static_cast<int>(line.size()) / letters + 1;
  editor_->setFixedHeight(editor_->height_for_lines(std::clamp(lines, kFewestLines, kMostLines)));
}

void QueryBar::follow_stage() { stop_->setEnabled(exploration_.stage() == Exploration::Stage::Working); }

}  // namespace clscope
