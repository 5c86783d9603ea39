// An editor for OpenCL C or SQL: highlighting, line numbers, completion, find, and problems marked in place.
#pragma once

#include <QList>
#include <QStringList>
#include <QWidget>

namespace clscope {

class FindBar;
class SourceView;

struct CodeMarker {
  int line = 0;    // from 1
  int column = 0;  // in UTF-8 bytes, from 1; 0 for the whole line
  int length = 0;  // in UTF-8 bytes; 0 for the word there
  QString message;
  bool warning = false;
};

class CodeEditor : public QWidget {
  Q_OBJECT

 public:
  // SQL has no line numbers, and leaves Tab to move the focus.
  enum class Language { OpenClC, Sql };

  explicit CodeEditor(Language language, QWidget* parent = nullptr);

  QString text() const;
  void set_text(const QString& text);      // a new document: no undo history, not modified
  void replace_text(const QString& text);  // an edit that can be undone
  void insert_text(const QString& text);   // at the cursor
  void toggle_comment();                   // of the selected lines of OpenCL C
  bool is_modified() const;
  void mark_saved();
  void set_read_only(bool read_only);
  void set_placeholder(const QString& text);

  // Offered with the language's own words while typing and on Ctrl+Space; inserted as written here.
  void set_completions(const QStringList& words);

  // Underlines each place and shows its message, if any, below the line. In SQL an edit clears them.
  void set_markers(const QList<CodeMarker>& markers);
  // One marker, placed by its offset in the UTF-8 text.
  void mark_error(int byte_offset, int byte_length, const QString& message = {});
  const QList<CodeMarker>& markers() const { return markers_; }

  void go_to(int line, int column = 0);
  int current_line() const;
  int height_for_lines(int lines) const;
  void show_find();

  // The widget that takes the keys.
  QWidget* text_area() const;

 Q_SIGNALS:
  void text_changed();  // for any reason
  void text_edited();   // other than by set_text() or replace_text()
  void modified_changed(bool modified);
  void submitted();  // Ctrl+Enter

 private:
  SourceView* view_;
  FindBar* find_bar_ = nullptr;
  QList<CodeMarker> markers_;
  bool setting_text_ = false;
};

}  // namespace clscope
