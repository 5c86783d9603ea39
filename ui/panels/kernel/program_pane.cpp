#include "ui/panels/kernel/program_pane.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QRegularExpression>
#include <QStackedWidget>

#include "ui/panels/kernel/options_field.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

std::string stand_in_for(const ProgramCode& code) {
  return ProgramPane::tr("// %1 is %2 of %3, and has no source to show.\n")
      .arg(to_qt(code.main.routine),
           code.form == ProgramForm::Spirv ? QStringLiteral("SPIR-V") : ProgramPane::tr("a driver's binary"),
           bytes_text(code.main.source.size()))
      .toStdString();
}

}  // namespace

SavedSources saved_sources_of(const std::vector<ProgramCode>& programs) {
  SavedSources sources;
  const auto add = [&](const std::filesystem::path& file) {
    if (auto source = SavedSource::read(file)) sources[file] = std::move(*source);
  };
  for (const ProgramCode& program : programs) {
    if (program.form == ProgramForm::Source) add(program.file);
    for (const SourceUnit& unit : program.others) add(unit.file);
  }
  return sources;
}

bool ProgramPane::Part::is_called(const std::string& file) const {
  const SourceDocument now = pane != nullptr ? pane->document() : document;
  return file == now.name || (!now.file.empty() && file == now.file);
}

ProgramPane::ProgramPane(EngineLink& link, QWidget* parent)
    : QWidget(parent),
      link_(link),
      choice_(new QComboBox),
      linked_(new QCheckBox(tr("Link"))),
      panes_(new QStackedWidget),
      options_(new OptionsField) {
  choice_->setAccessibleName(tr("Source"));
  choice_->setToolTip(tr("The launch's sources and the headers that it carries"));
  choice_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  linked_->setAccessibleName(linked_->text());
  linked_->setToolTip(tr("Compile each source by itself and link them, instead of joining their texts"));
  auto* top = new QHBoxLayout;
  top->addWidget(choice_, 1);
  top->addWidget(linked_);
  auto* form = new QFormLayout;
  form->addRow(options_->accessibleName(), options_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addLayout(top);
  layout->addWidget(panes_, 1);
  layout->addLayout(form);
  setFocusProxy(make_pane());
  connect(choice_, &QComboBox::activated, this, &ProgramPane::show_part);
  connect(linked_, &QCheckBox::clicked, this, [this](bool linked) {
    programs_.at(parts_.at(choice_->currentIndex()).program).link_options =
        linked ? std::optional<std::string>("") : std::nullopt;
    Q_EMIT build_wanted();
  });
  connect(options_, &OptionsField::submitted, this, &ProgramPane::submitted);
  connect(options_, &OptionsField::textChanged, this, [this] {
    programs_.at(parts_.at(choice_->currentIndex()).program).main.options =
        options_->toPlainText().toStdString();
  });
}

SourcePane* ProgramPane::make_pane() {
  auto* pane = new SourcePane(link_);
  panes_->addWidget(pane);
  connect(pane, &SourcePane::submitted, this, &ProgramPane::submitted);
  connect(pane, &SourcePane::saved, this, &ProgramPane::saved);
  connect(pane, &SourcePane::reloaded, this, [this, pane] { Q_EMIT reloaded(pane->title()); });
  connect(pane, &SourcePane::include_saved, this, &ProgramPane::build_wanted);
  connect(pane, &SourcePane::title_changed, this, &ProgramPane::title_changed);
  connect(&pane->editor(), &CodeEditor::text_changed, this, &ProgramPane::text_changed);
  return pane;
}

void ProgramPane::load(const std::vector<ProgramCode>& programs, const SavedSources& saved, bool unsaved) {
  programs_ = programs;
  parts_.clear();
  findings_.clear();
  while (panes_->count() > 1) delete panes_->widget(1);
  for (std::size_t index = 0; index < programs.size(); ++index) {
    const ProgramCode& code = programs[index];
    const bool compiled = code.form != ProgramForm::Source;
    parts_.push_back({index,
                      Role::Main,
                      0,
                      {code.main.routine,
                       compiled ? stand_in_for(code) : code.main.source,
                       code.file,
                       code.main.folder,
                       {},
                       unsaved && index == 0 && !compiled,
                       compiled}});
    for (std::size_t other = 0; other < code.others.size(); ++other) {
      const SourceUnit& unit = code.others[other];
      parts_.push_back(
          {index, Role::Other, other, {unit.name, unit.source, unit.file, unit.file.parent_path()}});
    }
    for (const auto& [name, text] : code.headers) parts_.push_back({index, Role::Header, 0, {name, text}});
  }
  choice_->clear();
  for (Part& part : parts_) {
    if (saved.contains(part.document.file)) part.document.saved = saved.at(part.document.file);
    choice_->addItem(part.role == Role::Header
                         ? tr("%1 (carried by the launch)").arg(to_qt(part.document.name))
                         : to_qt(part.document.name));
  }
  choice_->setVisible(parts_.size() > 1);
  parts_.front().pane = static_cast<SourcePane*>(panes_->widget(0));
  parts_.front().pane->load(parts_.front().document);
  // A text that its file does not hold needs a pane, to be asked about before it is lost.
  for (int index = choice_->count() - 1; index >= 0; --index) {
    const SourceDocument& document = parts_[index].document;
    if (index == 0 || (document.saved && document.saved->text != document.text)) show_part(index);
  }
}

void ProgramPane::show_part(int index) {
  Part& part = parts_.at(index);
  choice_->setCurrentIndex(index);
  const bool is_new = part.pane == nullptr;
  if (is_new) part.pane = make_pane();
  panes_->setCurrentWidget(part.pane);
  if (is_new) {
    part.pane->load(part.document);
    mark_part(part);
  }
  const ProgramCode& code = programs_.at(part.program);
  linked_->setVisible(!code.others.empty());
  linked_->setChecked(code.link_options.has_value());
  const QString options = to_qt(code.main.options);
  if (options != options_->toPlainText()) options_->setPlainText(options);
  Q_EMIT title_changed();
}

std::vector<ProgramCode> ProgramPane::programs() const {
  std::vector<ProgramCode> programs = programs_;
  for (const Part& part : parts_) {
    if (part.pane == nullptr || part.document.read_only) continue;
    SourceDocument now = part.pane->document();
    ProgramCode& code = programs[part.program];
    if (part.role == Role::Header) {
      code.headers[part.document.name] = std::move(now.text);
    } else if (part.role == Role::Other) {
      code.others[part.other] = {now.name, std::move(now.text), code.others[part.other].options, now.file};
    } else {
      code.main = {now.name, code.main.precision, std::move(now.text), code.main.options, now.folder};
      code.file = now.file;
    }
  }
  return programs;
}

void ProgramPane::set_options(std::size_t program, const std::string& options) {
  programs_.at(program).main.options = options;
  show_part(choice_->currentIndex());
}

SourcePane& ProgramPane::current() const { return *static_cast<SourcePane*>(panes_->currentWidget()); }

bool ProgramPane::is_modified() const {
  return std::ranges::any_of(parts_,
                             [](const Part& part) { return part.pane && part.pane->editor().is_modified(); });
}

bool ProgramPane::confirm_discard() {
  return std::ranges::all_of(parts_,
                             [](const Part& part) { return !part.pane || part.pane->confirm_discard(); });
}

void ProgramPane::mark_saved_in_launch(const std::vector<ProgramCode>& saved) {
  if (saved != programs()) return;
  for (const Part& part : parts_) {
    if (part.pane != nullptr && part.pane->document().file.empty()) part.pane->editor().mark_saved();
  }
}

void ProgramPane::mark(const std::vector<Finding>& findings) {
  findings_ = findings;
  for (const Part& part : parts_) mark_part(part);
}

void ProgramPane::mark_part(const Part& part) const {
  if (part.pane == nullptr) return;
  std::vector<Finding> own;
  for (Finding finding : findings_) {
    if (finding.location.file.empty() && &part != parts_.data()) continue;
    if (part.is_called(finding.location.file)) finding.location.file.clear();
    own.push_back(std::move(finding));
  }
  part.pane->mark(own);
}

void ProgramPane::go_to(const QString& file, int line, int column) {
  const auto part =
      std::ranges::find_if(parts_, [&](const Part& each) { return each.is_called(file.toStdString()); });
  const bool is_part = !file.isEmpty() && part != parts_.end();
  show_part(is_part ? static_cast<int>(part - parts_.begin()) : 0);
  current().go_to(is_part ? QString() : file, line, column);
}

void ProgramPane::show_kernel(std::size_t program, const QString& name) {
  const QString escaped = QRegularExpression::escape(name);
  // Its definition; or where a macro makes it, the first use of its name.
  for (const char* pattern : {R"(\bvoid\b[^;{}]*?\b(%1)\s*\([^;{]*\{)", R"(\b(%1)\b)"}) {
    for (int index = 0; index < choice_->count(); ++index) {
      const Part& part = parts_[index];
      if (part.program != program) continue;
      const QString text = part.pane != nullptr ? part.pane->editor().text() : to_qt(part.document.text);
      const QRegularExpressionMatch match = QRegularExpression(QString(pattern).arg(escaped)).match(text);
      if (!match.hasMatch()) continue;
      show_part(index);
      current().editor().go_to(static_cast<int>(text.left(match.capturedStart(1)).count('\n')) + 1);
      return;
    }
  }
}

}  // namespace clscope
