#include "ui/widgets/editor/highlighting.h"

#include <QApplication>
#include <QFontDatabase>
#include <span>

#include "ui/widgets/editor/language_words.h"
#include "ui/widgets/theme.h"

namespace clscope {
namespace {

using Language = CodeEditor::Language;

class OpenClLexer : public QsciLexerCPP {
 public:
  explicit OpenClLexer(QObject* parent) : QsciLexerCPP(parent) {}
  const char* keywords(int set) const override {
    const LanguageWords& words = words_of(Language::OpenClC);
    if (set == 1) return words.keywords.constData();
    if (set == 2) return words.types.constData();
    return set == 4 ? words.functions.constData() : nullptr;
  }
};

class SqlLexer : public QsciLexerSQL {
 public:
  explicit SqlLexer(QObject* parent) : QsciLexerSQL(parent) {}
  const char* keywords(int set) const override {
    const LanguageWords& words = words_of(Language::Sql);
    if (set == 1) return words.keywords.constData();
    if (set == 5) return words.types.constData();
    return set == 6 ? words.functions.constData() : nullptr;
  }
};

struct TokenColour {
  QRgb on_light, on_dark;
  std::vector<int> opencl_styles, sql_styles;
};

// The last two are strings and comments.
const std::vector<TokenColour>& token_colours() {
  using C = QsciLexerCPP;
  using S = QsciLexerSQL;
  static const std::vector<TokenColour> colours{
      {0x1a4fb4, 0x82b1ff, {C::Keyword}, {S::Keyword}},
      {0x00706b, 0x5fd3c6, {C::KeywordSet2}, {S::KeywordSet5}},
      {0x7a3ba8, 0xd0a6f5, {C::GlobalClass}, {S::KeywordSet6}},
      {0xa34a00, 0xf2b27a, {C::Number, C::PreProcessor}, {S::Number}},
      {0x2b7018,
       0x9fd68a,
       {C::DoubleQuotedString, C::SingleQuotedString, C::UnclosedString},
       {S::SingleQuotedString}},
      {0x666d75,
       0x9aa3ad,
       {C::Comment, C::CommentLine, C::CommentDoc, C::CommentLineDoc, C::PreProcessorComment},
       {S::Comment, S::CommentLine, S::CommentDoc}}};
  return colours;
}

}  // namespace

QsciLexer* make_lexer(Language language, QObject* parent) {
  if (language == Language::Sql) return new SqlLexer(parent);
  return new OpenClLexer(parent);
}

void apply_colours(QsciScintilla& view, Language language) {
  const QPalette colours = QApplication::palette();
  const QColor paper = colours.color(QPalette::Base);
  const QColor ink = colours.color(QPalette::Text);
  const bool dark = paper.lightness() < 128;
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setPointSizeF(QApplication::font().pointSizeF());

  QsciLexer& styles = *view.lexer();
  styles.setDefaultPaper(paper);
  styles.setDefaultColor(ink);
  styles.setDefaultFont(font);
  styles.setPaper(paper);
  styles.setColor(ink);
  styles.setFont(font);
  for (const TokenColour& token : token_colours()) {
    for (int style : language == Language::Sql ? token.sql_styles : token.opencl_styles) {
      styles.setColor(QColor(dark ? token.on_dark : token.on_light), style);
    }
  }
  view.SendScintilla(QsciScintilla::SCI_STYLESETBACK, QsciScintilla::STYLE_DEFAULT, paper);
  view.setMarginsFont(font);
  view.setMarginsBackgroundColor(theme::mix(paper, ink, 0.04F));
  view.setMarginsForegroundColor(theme::mix(paper, ink, 0.6F));
  view.setCaretForegroundColor(ink);
  view.setCaretLineBackgroundColor(theme::mix(paper, ink, 0.05F));
  view.setSelectionBackgroundColor(theme::mix(paper, colours.color(QPalette::Highlight), 0.35F));
  view.resetSelectionForegroundColor();
  view.setMatchedBraceBackgroundColor(theme::mix(paper, ink, 0.18F));
  view.setMatchedBraceForegroundColor(ink);
  view.setUnmatchedBraceBackgroundColor(paper);
  view.setUnmatchedBraceForegroundColor(ink);
  for (int warning : {0, 1}) {
    const QColor colour(warning != 0 ? (dark ? 0xf0c060 : 0x8a5a00) : (dark ? 0xff8f88 : 0xb3261e));
    view.setIndicatorForegroundColor(colour, kErrorIndicator + warning);
    view.setMarkerBackgroundColor(colour, kErrorMarker + warning);
    view.setMarkerForegroundColor(colour, kErrorMarker + warning);
    view.SendScintilla(QsciScintilla::SCI_STYLESETFORE, kErrorStyle + warning, colour);
    view.SendScintilla(QsciScintilla::SCI_STYLESETBACK, kErrorStyle + warning,
                       theme::mix(paper, colour, 0.12F));
    view.SendScintilla(QsciScintilla::SCI_STYLESETFONT, kErrorStyle + warning,
                       QApplication::font().family().toUtf8().constData());
    view.SendScintilla(QsciScintilla::SCI_STYLESETSIZE, static_cast<unsigned long>(kErrorStyle) + warning,
                       static_cast<long>(font.pointSize()));
  }
}

bool is_prose(Language language, int style) {
  return std::ranges::any_of(std::span(token_colours()).last(2), [&](const TokenColour& token) {
    return std::ranges::count(language == Language::Sql ? token.sql_styles : token.opencl_styles, style) > 0;
  });
}

}  // namespace clscope
