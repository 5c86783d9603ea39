#include "ui/widgets/editor/source_view.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QCompleter>
#include <QKeyEvent>
#include <QLabel>
#include <QScrollBar>
#include <QStringListModel>
#include <array>

#include "ui/widgets/editor/highlighting.h"
#include "ui/widgets/editor/language_words.h"
#include "ui/widgets/editor/line_editing.h"

namespace clscope {
namespace {

using Language = CodeEditor::Language;

// Wrapping lays out every line, at about a millisecond to the KiB.
constexpr int kMostWrappedBytes = 16 << 10;

// Scintilla does not wrap an annotation itself.
QString wrapped(const QStringList& messages, int width) {
  const QFontMetrics metrics(QApplication::font());
  QStringList lines;
  for (const QString& message : messages) {
    lines << QString();
    for (const QString& word : message.split(' ')) {
      if (!lines.back().isEmpty() && metrics.horizontalAdvance(lines.back() + word) > width)
        lines << QString();
      lines.back() += word + ' ';
    }
  }
  return lines.join('\n');
}

bool is_submit(const QKeyEvent& key) {
  return (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter) &&
         key.modifiers().testFlag(Qt::ControlModifier);
}

bool is_word_part(QChar letter) { return letter.isLetterOrNumber() || letter == '_'; }

}  // namespace

SourceView::SourceView(Language language, std::function<void()> submit, QWidget* parent)
    : QsciScintilla(parent),
      language_(language),
      submit_(std::move(submit)),
      placeholder_(new QLabel(viewport())),
      words_(new QStringListModel(this)),
      completer_(new QCompleter(words_, this)) {
  const bool sql = language == Language::Sql;
  setUtf8(true);
  setLexer(make_lexer(language, this));
  // The lexer cannot see -D options, so it must not grey out what it takes for dead code.
  SendScintilla(SCI_SETPROPERTY, "lexer.cpp.track.preprocessor", "0");
  lexer()->setAutoIndentStyle(
      AiMaintain);  // QScintilla's rules for C misplace the line after a one-line `if`
  setAutoIndent(true);
  setIndentationsUseTabs(false);
  setIndentationWidth(2);
  setTabWidth(4);
  setBraceMatching(SloppyBraceMatch);
  fit_wrapping(0);
  setScrollWidth(1);
  setScrollWidthTracking(true);
  if (!sql) setWrapIndentMode(WrapIndentDeeplyIndented);
  setCaretLineVisible(!sql);
  setAnnotationDisplay(AnnotationIndented);
  setMarginLineNumbers(0, !sql);
  setMarginWidth(1, sql ? 0 : 12);
  ask(SCI_SETMARGINLEFT, 0, 4);
  ask(SCI_SETEXTRAASCENT, 1);
  ask(SCI_SETEXTRADESCENT, 1);
  for (int warning : {0, 1}) {
    indicatorDefine(SquiggleIndicator, kErrorIndicator + warning);
    markerDefine(warning != 0 ? RightTriangle : Circle, kErrorMarker + warning);
  }
  // A dropped file belongs to the window, and so do these shortcuts.
  setAcceptDrops(false);
  viewport()->setAcceptDrops(false);
  for (const Qt::Key key : {Qt::Key_L, Qt::Key_T, Qt::Key_U, Qt::Key_Slash}) {
    for (const QKeyCombination keys : {Qt::CTRL | key, Qt::CTRL | Qt::SHIFT | key}) {
      if (QsciCommand* command = standardCommands()->boundTo(keys.toCombined())) command->setKey(0);
    }
  }
  if (QsciCommand* cancel = standardCommands()->find(QsciCommand::Cancel)) cancel->setKey(0);

  placeholder_->setTextFormat(Qt::PlainText);
  placeholder_->setForegroundRole(QPalette::PlaceholderText);
  placeholder_->setAttribute(Qt::WA_TransparentForMouseEvents);
  placeholder_->move(sql ? 6 : 50, 1);
  connect(this, &QsciScintilla::textChanged, this, [this] {
    placeholder_->setVisible(length() == 0);
    if (length() > kMostWrappedBytes) fit_wrapping(length());
  });
  connect(this, &QsciScintilla::linesChanged, this, [this] { fit_margin(); });

  completer_->setWidget(this);
  completer_->setCaseSensitivity(Qt::CaseInsensitive);
  completer_->setFilterMode(Qt::MatchContains);
  connect(completer_, qOverload<const QString&>(&QCompleter::activated), this,
          [this](const QString& word) { complete(word); });
  set_completions({});
  apply_palette();
}

int SourceView::ask(unsigned message, int first, int second) const {
  return static_cast<int>(
      SendScintilla(message, static_cast<unsigned long>(first), static_cast<long>(second)));
}

void SourceView::apply_palette() {
  apply_colours(*this, language_);
  placeholder_->setFont(lexer()->defaultFont(0));
  placeholder_->adjustSize();
  fit_margin();
}

void SourceView::fit_margin() {
  if (language_ == Language::OpenClC) setMarginWidth(0, QString::number(std::max(lines(), 10) * 10));
}

void SourceView::fit_wrapping(qsizetype bytes) {
  setWrapMode(language_ == Language::Sql ? WrapWord : bytes > kMostWrappedBytes ? WrapNone : WrapWhitespace);
}

void SourceView::set_placeholder(const QString& text) {
  placeholder_->setText(text);
  placeholder_->adjustSize();
}

void SourceView::set_completions(const QStringList& words) {
  const LanguageWords& own = words_of(language_);
  const QString keywords = QString::fromLatin1(own.keywords + ' ' + own.types);
  QStringList all = words + QString::fromLatin1(own.functions).split(' ') +
                    (language_ == Language::Sql ? keywords.toUpper() : keywords).split(' ');
  all.removeDuplicates();
  words_->setStringList(all);
}

int SourceView::position_at(int line, int column) const {
  const int index = std::clamp(line, 1, lines()) - 1;
  if (column <= 0) return ask(SCI_GETLINEINDENTPOSITION, index);
  return std::min(ask(SCI_POSITIONFROMLINE, index) + column - 1, ask(SCI_GETLINEENDPOSITION, index));
}

void SourceView::show_markers(const QList<CodeMarker>& markers) {
  markerDeleteAll();
  clearAnnotations();
  for (int warning : {0, 1}) {
    ask(SCI_SETINDICATORCURRENT, kErrorIndicator + warning);
    ask(SCI_INDICATORCLEARRANGE, 0, length());
  }
  QMap<int, QStringList> notes;
  QSet<int> error_lines;
  for (const CodeMarker& marker : markers) {
    const int line = std::clamp(marker.line, 1, lines()) - 1;
    int start = position_at(marker.line, marker.column);
    int end = marker.column <= 0  ? ask(SCI_GETLINEENDPOSITION, line)
              : marker.length > 0 ? std::min(start + marker.length, length())
                                  : ask(SCI_WORDENDPOSITION, start, 1);
    if (end == start) {  // at a sign, or past the end of the line
      if (start == ask(SCI_GETLINEENDPOSITION, line)) start = ask(SCI_POSITIONBEFORE, start);
      end = ask(SCI_POSITIONAFTER, start);
    }
    ask(SCI_SETINDICATORCURRENT, kErrorIndicator + (marker.warning ? 1 : 0));
    ask(SCI_INDICATORFILLRANGE, start, end - start);
    if (language_ == Language::OpenClC) markerAdd(line, kErrorMarker + (marker.warning ? 1 : 0));
    if (!marker.warning) error_lines.insert(line);
    if (!marker.message.isEmpty() && !notes[line].contains(marker.message)) notes[line] << marker.message;
  }
  for (auto note = notes.cbegin(); note != notes.cend(); ++note) {
    // An annotation starts where its line's text does.
    const int start = ask(SCI_POINTXFROMPOSITION, 0, position_at(note.key() + 1, 0));
    const int room = std::max(viewport()->width() - start - 40, 200);
    annotate(note.key(), wrapped(*note, room), kErrorStyle + (error_lines.contains(note.key()) ? 0 : 1));
  }
}

QString SourceView::word_before_cursor() const {
  const int cursor = ask(SCI_GETCURRENTPOS);
  const QString line = text(ask(SCI_POSITIONFROMLINE, ask(SCI_LINEFROMPOSITION, cursor)), cursor);
  if (language_ == Language::Sql && line.count('"') % 2 == 1) return line.mid(line.lastIndexOf('"'));
  qsizetype start = line.size();
  while (start > 0 && is_word_part(line[start - 1])) --start;
  return line.mid(start);
}

void SourceView::offer_completions(bool asked) {
  const QString word = word_before_cursor();
  const int cursor = ask(SCI_GETCURRENTPOS);
  const int unstyled_line = ask(SCI_LINEFROMPOSITION, std::min(ask(SCI_GETENDSTYLED), cursor));
  ask(SCI_COLOURISE, ask(SCI_POSITIONFROMLINE, unstyled_line), cursor);
  const int style = ask(SCI_GETSTYLEAT, std::max(cursor - 1, 0));
  const bool prose = is_prose(language_, style);
  const int least_letters = language_ == Language::Sql ? 2 : 3;
  const QString stem = word.startsWith('"') ? word.mid(1) : word;
  const QStringList words = words_->stringList();
  const bool begins_another = std::ranges::any_of(words, [&](const QString& known) {
    return QStringView(known).mid(known.startsWith('"') ? 1 : 0).startsWith(stem, Qt::CaseInsensitive);
  });
  const bool wanted =
      !prose && word.size() >= least_letters && begins_another && !words.contains(word, Qt::CaseInsensitive);
  completer_->setCompletionPrefix(stem);
  QAbstractItemView* popup = completer_->popup();
  if ((!asked && !wanted) || completer_->completionCount() == 0) {
    popup->hide();
    return;
  }
  const int start = cursor - static_cast<int>(word.toUtf8().size());
  const int width = popup->sizeHintForColumn(0) + popup->verticalScrollBar()->sizeHint().width() + 16;
  completer_->complete(QRect(ask(SCI_POINTXFROMPOSITION, 0, start), ask(SCI_POINTYFROMPOSITION, 0, start),
                             width, textHeight(0) + 2));
  const QAbstractItemModel* offers = completer_->completionModel();
  const QModelIndexList starting = offers->match(offers->index(0, 0), Qt::DisplayRole, word);
  popup->setCurrentIndex(starting.value(0, offers->index(0, 0)));
}

void SourceView::complete(const QString& word) {
  const int cursor = ask(SCI_GETCURRENTPOS);
  ask(SCI_SETSEL, cursor - static_cast<int>(word_before_cursor().toUtf8().size()), cursor);
  replaceSelectedText(word);
}

bool SourceView::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride && is_submit(*static_cast<QKeyEvent*>(event))) {
    event->accept();
    return true;
  }
  if (event->type() == QEvent::KeyPress && !completer_->popup()->isVisible()) {
    const int key = static_cast<QKeyEvent*>(event)->key();
    const bool leaves = language_ == Language::Sql || isReadOnly() || tab_leaves_;
    if (key != Qt::Key_Shift) tab_leaves_ = key == Qt::Key_Escape;
    if (leaves && (key == Qt::Key_Tab || key == Qt::Key_Backtab)) {
      return QWidget::focusNextPrevChild(key == Qt::Key_Tab);  // NOLINT(bugprone-parent-virtual-call)
    }
  }
  return QsciScintilla::event(event);
}

void SourceView::keyPressEvent(QKeyEvent* event) {
  QAbstractItemView* popup = completer_->popup();
  if (is_submit(*event)) {
    popup->hide();
    submit_();
    return;
  }
  constexpr std::array kPopupKeys{Qt::Key_Return, Qt::Key_Enter, Qt::Key_Tab, Qt::Key_Backtab,
                                  Qt::Key_Escape};
  if (popup->isVisible() && std::ranges::count(kPopupKeys, event->key()) > 0) {
    event->ignore();
    return;
  }
  if (event->key() == Qt::Key_Space && event->modifiers() == Qt::ControlModifier) {
    if (!isReadOnly()) offer_completions(true);
    return;
  }
  QsciScintilla::keyPressEvent(event);
  if (language_ == Language::OpenClC && !isReadOnly()) indent_for_braces(*this, event->text());
  const bool typed = !event->text().isEmpty() && is_word_part(event->text().back()) && !isReadOnly();
  if (typed || (popup->isVisible() && event->key() == Qt::Key_Backspace)) {
    offer_completions(false);
  } else if (event->key() != Qt::Key_Shift) {
    popup->hide();
  }
}

void SourceView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange && lexer() != nullptr) apply_palette();
  // QScintilla's own handler would reset the colours of a disabled editor to the light palette's.
  QsciScintillaBase::changeEvent(event);  // NOLINT(bugprone-parent-virtual-call)
}

}  // namespace clscope
