#include "ui/panels/import/import_panel.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QTabWidget>

#include "ui/models/import_preview_model.h"
#include "ui/panels/import/preview_table.h"
#include "ui/panels/import/settings_form.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr std::size_t kMostWarnings = 50;

class VerticalScroller : public QScrollArea {
 public:
  explicit VerticalScroller(QWidget* content) {
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::NoFocus);
  }
};

// No taller than its messages.
class MessageArea : public VerticalScroller {
 public:
  MessageArea() : VerticalScroller(new QWidget), list(new QVBoxLayout(widget())) {
    list->setContentsMargins(0, 0, 0, 0);
  }

  QVBoxLayout* list;

 protected:
  bool event(QEvent* event) override {
    if (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Resize ||
        event->type() == QEvent::Show) {
      const int wanted = list->isEmpty() ? 0 : list->totalHeightForWidth(viewport()->width());
      setMaximumHeight(wanted);
    }
    return QScrollArea::event(event);
  }
  QSize minimumSizeHint() const override { return {}; }
};

// These move the header, after which the columns may have other names.
bool renames_columns(const std::string& setting) {
  return setting == "format" || setting == "encoding" || setting == "separator" || setting == "header-line" ||
         setting == "raw-columns" || setting == "table" || setting == "nested";
}

}  // namespace

struct ImportPanel::Parts {
  ImportPanel& panel;
  ImportOptions options;
  QLabel* summary = theme::caption();
  QPushButton* reset = new QPushButton(tr("Detect everything again"));
  SettingsForm* form = new SettingsForm;
  MessageArea* messages = new MessageArea;
  QTabWidget* tabs = new QTabWidget;
  ImportPreviewModel* model = new ImportPreviewModel(&panel);
  QPlainTextEdit* lines = new QPlainTextEdit;

  void choose(const ImportSetting& setting) {
    ImportOptions changed = options;
    if (renames_columns(setting.name)) {
      changed.types.clear();
      changed.lenient_columns.clear();
    }
    try {
      apply_setting(changed, setting);
    } catch (const Error& error) {
      add_message(theme::Tone::Error, {error.what()});
      return;
    }
    if (changed != options) Q_EMIT panel.options_changed(changed);
  }

  // The field holds the whole list, between blanks.
  void choose_null_texts(const QString& texts) {
    ImportOptions changed = options;
    changed.null_texts.clear();
    for (const QString& text : texts.split(' ', Qt::SkipEmptyParts)) {
      if (texts != "auto") changed.null_texts.push_back(text.toStdString());
    }
    if (changed != options) Q_EMIT panel.options_changed(changed);
  }

  void add_message(theme::Tone tone, const ImportWarning& warning) {
    auto* bar = new MessageBar;
    messages->list->insertWidget(tone == theme::Tone::Error ? 0 : -1, bar);
    bar->show_message(tone, to_qt(warning.message));
    for (const ImportFix& fix : warning.fixes) {
      QPushButton* button =
          bar->add_button(to_qt(fix.label), [this, setting = fix.setting] { choose(setting); });
      button->setToolTip(theme::plain_tooltip(to_qt(flag_text(fix.setting))));
    }
  }

  void show(const ImportOptions& given, const ImportReport& report, const Table* table) {
    options = given;
    QStringList facts;
    if (table != nullptr)
      facts << count_text(table->rows, "row") + ", " + count_text(table->columns.size(), "column");
    if (!report.summary().empty()) facts << tr("Read as %1").arg(to_qt(report.summary()));
    summary->setText(facts.join(" · "));
    reset->setEnabled(options != ImportOptions{});
    form->show_settings(options, report.detected);
    model->show_table(table);

    QStringList numbered;
    for (const std::string& line : report.first_lines)
      numbered << QString("%1  ").arg(numbered.size() + 1, 2) + to_qt(line);
    lines->setPlainText(numbered.join('\n'));
    tabs->setTabEnabled(0, table != nullptr);
    tabs->setTabVisible(1, !numbered.isEmpty());
    tabs->setCurrentIndex(table != nullptr || numbered.isEmpty() ? 0 : 1);

    while (QLayoutItem* item = messages->list->takeAt(0)) {
      item->widget()->hide();
      item->widget()->deleteLater();
      delete item;
    }
    const std::size_t shown = std::min(report.warnings.size(), kMostWarnings);
    for (std::size_t i = 0; i < shown; ++i) add_message(theme::Tone::Warning, report.warnings[i]);
    if (shown < report.warnings.size()) {
      add_message(theme::Tone::Note, {format_count(report.warnings.size() - shown, "further warning") +
                                      "; clscope-cli describe lists them all."});
    }
  }
};

ImportPanel::ImportPanel(QWidget* parent) : QWidget(parent), parts_(new Parts{*this}) {
  Parts& parts = *parts_;
  parts.lines->setReadOnly(true);
  parts.lines->setLineWrapMode(QPlainTextEdit::NoWrap);
  parts.lines->setFont(theme::fixed_font());
  parts.lines->setTabChangesFocus(true);
  parts.lines->setAccessibleName(tr("The first lines of the file"));
  parts.tabs->setAccessibleName(tr("Preview"));
  parts.tabs->addTab(new PreviewTable(parts.model), tr("As read"));
  parts.tabs->addTab(parts.lines, tr("File text"));
  parts.reset->setToolTip(tr("Forget every setting and type that you chose for this file"));

  auto* settings = new VerticalScroller(parts.form);
  settings->setFixedWidth(48 * fontMetrics().averageCharWidth());
  auto* left = new QVBoxLayout;
  left->addWidget(settings, 1);
  left->addWidget(parts.reset);
  auto* right = new QVBoxLayout;
  right->addWidget(parts.summary);
  right->addWidget(parts.messages, 2);
  right->addWidget(parts.tabs, 3);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(theme::kMargin, theme::kMargin, theme::kMargin, theme::kMargin);
  layout->addLayout(left);
  layout->addLayout(right, 1);

  connect(parts.form, &SettingsForm::setting_chosen, this,
          [&parts](const QString& name, const QString& value) {
            name == "null" ? parts.choose_null_texts(value)
                           : parts.choose({name.toStdString(), value.toStdString()});
          });
  connect(parts.model, &ImportPreviewModel::type_chosen, this,
          [&parts](const QString& column, const QString& type) {
            parts.choose({"type", (column + '=' + type).toStdString()});
          });
  connect(parts.reset, &QPushButton::clicked, this, [this] { Q_EMIT options_changed({}); });
  clear();
}

ImportPanel::~ImportPanel() = default;

void ImportPanel::show_import(const ImportOptions& options, const ImportedTable& imported) {
  parts_->show(options, imported.report, imported.table.get());
  setEnabled(true);
}

void ImportPanel::show_failure(const ImportOptions& options, const ImportError& error) {
  parts_->show(options, error.report(), nullptr);
  parts_->add_message(theme::Tone::Error, error.problem());
  setEnabled(true);
}

void ImportPanel::clear() {
  ImportReport none;
  none.detected.format = FileFormat::Delimited;
  parts_->show({}, none, nullptr);
  parts_->summary->setText(tr("Open a file to see how it was read."));
  setEnabled(false);
}

}  // namespace clscope
