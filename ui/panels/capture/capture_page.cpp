#include "ui/panels/capture/capture_page.h"

#include <QAction>
#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QStackedWidget>

#include "engine/capture/replay/recording_of.h"
#include "engine/capture/views/chrome_trace.h"
#include "engine/capture/views/wording.h"
#include "engine/text/utf8.h"
#include "engine/workbench/arguments/launch_of.h"
#include "ui/engine_link.h"
#include "ui/panels/capture/capture_view.h"
#include "ui/panels/capture/console_feed.h"
#include "ui/panels/capture/record_pane.h"
#include "ui/panels/capture/recording_process.h"
#include "ui/widgets/action_button.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr auto kLoadTag = "capture.load";
constexpr int kReloadMilliseconds = 300;

QString capture_patterns() { return QObject::tr("Captures (*.clcapture);;All files (*)"); }

}  // namespace

CapturePage::CapturePage(EngineLink& link, QWidget* parent)
    : Page(parent),
      link_(link),
      recording_(new RecordingProcess(link, this)),
      stack_(new QStackedWidget),
      form_(new RecordPane),
      view_(new CaptureView(link)),
      messages_(new MessageBar),
      title_(theme::heading({})),
      summary_(theme::caption()) {
  make_actions();
  auto* shown = new QWidget;
  auto* shown_layout = new QVBoxLayout(shown);
  shown_layout->setContentsMargins({});
  shown_layout->setSpacing(theme::kSpacing);
  shown_layout->addWidget(make_header());
  shown_layout->addWidget(view_, 1);
  stack_->addWidget(form_);
  stack_->addWidget(shown);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(theme::kMargin, theme::kMargin, theme::kMargin, theme::kMargin);
  layout->setSpacing(theme::kSpacing);
  layout->addWidget(messages_);
  layout->addWidget(stack_, 1);
  setFocusProxy(form_);

  reload_.setSingleShot(true);
  connect(&reload_, &QTimer::timeout, this, [this] { load(path_, shows_path_); });
  connect(view_, &CaptureView::opened, this, &CapturePage::open);
  connect(form_, &RecordPane::record_wanted, this, [this] { record(form_->request()); });
  connect(form_, &RecordPane::sample_wanted, this, &CapturePage::record_sample);
  connect(form_, &RecordPane::back_wanted, this, [this] {
    stack_->setCurrentIndex(1);
    update_controls();
  });
  connect(form_, &RecordPane::open_wanted, this, [this] {
    open_files(QFileDialog::getOpenFileNames(this, tr("Open a capture"), {}, capture_patterns()));
  });
  connect_recording();
  update_controls();
}

void CapturePage::make_actions() {
  new_ = make_action(this, tr("&Record a program…"), tr("Record…"),
                     tr("Record this program again, or another (Ctrl+R)"),
                     [this] { show_form(request_of_capture()); });
  new_->setShortcut(Qt::CTRL | Qt::Key_R);
  pause_ = make_action(
      this, tr("&Pause or resume"), tr("Pause"), tr("The program runs on meanwhile"),
      [this] { recording_->set_paused(view_->study()->capture->state != capture::State::Paused); });
  stop_ = make_action(this, tr("&Stop the program"), tr("Stop"),
                      tr("End the program, and keep what was recorded"), [this] { recording_->stop(); });
  query_ = make_action(this, tr("&Query its tables"), tr("Query"),
                       tr("Open its launches, calls, builds, transfers and buffers on the Query page"),
                       [this] { Q_EMIT tables_wanted(to_qt(view_->study()->capture->path.string())); });
  fit_ = make_action(this, tr("Will it run on other &devices?"), {},
                     tr("Hold this capture against each device of the Devices page"),
                     [this] { Q_EMIT fit_wanted(to_qt(view_->study()->capture->path.string())); });
  compare_ = make_action(this, tr("&Compare with…"), tr("Compare…"),
                         tr("Put another capture's kernels beside these"), [this] {
                           compare_with(QFileDialog::getOpenFileName(
                               this, tr("Compare with"), QFileInfo(path_).path(), capture_patterns()));
                         });
  export_ = make_action(this, tr("&Export a trace…"), tr("Export…"),
                        tr("Write Chrome's trace format, which Perfetto opens"), [this] {
                          export_trace(QFileDialog::getSaveFileName(
                              this, tr("Export a trace"), QFileInfo(path_).completeBaseName() + ".json",
                              tr("Traces (*.json)")));
                        });
}

QWidget* CapturePage::make_header() {
  auto* texts = new QVBoxLayout;
  texts->setSpacing(0);
  for (QLabel* label : {title_, summary_}) {
    label->setMinimumWidth(1);
    texts->addWidget(label);
  }
  auto* header = new QWidget;
  auto* row = new QHBoxLayout(header);
  row->setContentsMargins({});
  row->addLayout(texts, 1);
  for (QAction* action : {pause_, stop_, new_, query_, compare_, export_}) {
    QPushButton* button = button_for(action);
    row->addWidget(button);
    connect(action, &QAction::changed, button, [button, action] {
      button->setText(action->iconText());
      button->setVisible(action->isEnabled());
    });
  }
  return header;
}

void CapturePage::connect_recording() {
  connect(recording_, &RecordingProcess::output, view_, &CaptureView::add_output);
  connect(recording_, &RecordingProcess::started, this, [this] {
    path_ = recording_->file();
    shows_path_ = false;
    view_->start_output(true);
    reload_.start(kReloadMilliseconds / 3);
  });
  connect(recording_, &RecordingProcess::ended, this, [this](const QString& failure) {
    reload_.stop();
    if (failure.isEmpty()) return load(recording_->file(), shows_path_ && path_ == recording_->file());
    link_.discard(kLoadTag);
    to_compare_.clear();
    stack_->setCurrentIndex(0);
    messages_->show_error(tr("Nothing was recorded: %1").arg(failure));
    update_controls();
  });
}

bool CapturePage::claims_file(const QString& path, const QByteArray& head) const {
  return head.startsWith(capture::kFileMagic) || path.endsWith(to_qt(capture::kCaptureEnding));
}

void CapturePage::open_files(const QStringList& paths) {
  if (paths.isEmpty()) return;
  if (recording_->is_running())
    return messages_->show_message(theme::Tone::Note, tr("Stop the program first, to open another capture."));
  to_compare_ = paths.value(1);
  view_->start_output(false);
  load(QFileInfo(paths.front()).absoluteFilePath(), false);
}

void CapturePage::offer_program(const QString& path) {
  if (recording_->is_running())
    return messages_->show_message(theme::Tone::Note, tr("Stop the program first, to record another."));
  show_form({.command = {QFileInfo(path).absoluteFilePath()}});
}

void CapturePage::record_sample() {
  if (!recording_->is_running()) record({});
}

void CapturePage::record(const RecordRequest& request) {
  messages_->clear();
  to_compare_ = request.replacements.isEmpty() || view_->study() == nullptr
                    ? QString()
                    : to_qt(view_->study()->capture->path.string());
  recording_->start(request);
  update_controls();
}

void CapturePage::load(const QString& path, bool same_capture) {
  reload_.stop();
  if (!same_capture) feed_ = std::make_shared<CaptureConsoleFeed>();
  const bool quiet = same_capture || recording_->is_running();
  link_.run(
      this, {kLoadTag, quiet ? QString() : tr("Opening %1").arg(QFileInfo(path).fileName()), true},
      [file = path.toStdString(), feed = feed_](Session& session, const Progress& progress) {
        CaptureStudyPtr study = study_capture(file, progress);
        feed->feed(session.console(), *study->capture);
        return study;
      },
      [this, path, same_capture](const CaptureStudyPtr& study) {
        path_ = path;
        show_study(study, same_capture);
      },
      [this](const Failure& failure) {
        if (recording_->is_running())
          return reload_.start(kReloadMilliseconds);  // the file may not be there yet
        if (failure.cancelled) return;
        messages_->show_error(failure.message);
        update_controls();
        Q_EMIT failed(failure.message);
      });
}

void CapturePage::show_study(const CaptureStudyPtr& study, bool same_capture) {
  const capture::Capture& capture = *study->capture;
  shows_path_ = true;
  if (!same_capture) stack_->setCurrentIndex(1);
  view_->show_study(study, same_capture);
  std::vector<std::string> command = capture.command;
  if (!command.empty()) command.front() = std::filesystem::path(command.front()).filename();
  title_->setText(title_->fontMetrics().elidedText(to_qt(printable_line(capture::command_text(command))),
                                                   Qt::ElideRight, width() / 2));
  title_->setToolTip(theme::plain_tooltip(
      tr("%1\n\nin %2").arg(to_qt(printable_line(capture::command_text(capture.command))), path_)));
  const QString state = capture.live && capture.state == capture::State::Paused ? tr("Paused")
                        : capture.live                                          ? tr("Recording")
                                       : tr("The program %1").arg(to_qt(capture::exit_text(capture)));
  summary_->setText(
      QStringLiteral("%1  ·  %2  ·  %3")
          .arg(state, to_qt(capture::format_time(capture.end)), to_qt(capture::counts_text(capture))));

  std::vector<std::string> notes = capture.notes;
  for (const capture::Finding& finding : study->findings) {
    if (finding.kind == "crash") notes.insert(notes.begin(), finding.message);
  }
  if (!same_capture) messages_->clear();
  if (std::exchange(shown_notes_, notes) != notes || !same_capture) {
    QStringList lines;
    for (const std::string& note : notes) lines << to_qt(printable_line(note));
    if (!lines.isEmpty()) messages_->show_message(theme::Tone::Warning, lines.mid(0, 4).join('\n'));
  }
  // Reading the whole file again must not take the processor from the program.
  if (capture.live || recording_->is_running()) {
    reload_.start(std::max(kReloadMilliseconds, static_cast<int>(4 * study->milliseconds)));
  } else {
    Q_EMIT file_opened(path_);
    compare_with(std::exchange(to_compare_, {}));
  }
  update_controls();
}

void CapturePage::update_controls() {
  const bool running = recording_->is_running();
  const capture::Capture* shown = stack_->currentIndex() == 1 ? view_->study()->capture.get() : nullptr;
  pause_->setEnabled(running && shown != nullptr && shown->state < capture::State::Stopped);
  pause_->setIconText(shown != nullptr && shown->state == capture::State::Paused ? tr("Resume")
                                                                                 : tr("Pause"));
  stop_->setEnabled(running);
  for (QAction* action : {new_, query_, compare_, fit_, export_})
    action->setEnabled(shown != nullptr && !running);
  form_->setEnabled(!running);
  form_->offer_going_back(view_->study() != nullptr);
}

// Only the user's click on Record runs what a capture names.
RecordRequest CapturePage::request_of_capture() const {
  RecordRequest request = form_->request();
  request.output.clear();
  request.replacements.clear();
  if (view_->study() == nullptr) return request;
  request.command.clear();
  for (const std::string& word : view_->study()->capture->command) request.command << to_qt(word);
  request.folder = to_qt(view_->study()->capture->folder);
  return request;
}

void CapturePage::show_form(const RecordRequest& request) {
  messages_->clear();
  form_->set_request(request);
  stack_->setCurrentIndex(0);
  update_controls();
  form_->setFocus();
}

void CapturePage::offer_replacement(const QString& launch_file) {
  if (recording_->is_running())
    return messages_->show_message(theme::Tone::Note, tr("Stop the program first, to record it again."));
  RecordRequest request = request_of_capture();
  request.replacements << launch_file;
  show_form(request);
}

void CapturePage::compare_with(const QString& path) {
  if (path.isEmpty()) return;
  link_.run(
      this, {"capture.compare", tr("Opening %1").arg(QFileInfo(path).fileName()), true},
      [file = path.toStdString()](Session&, const Progress& progress) {
        return capture::read_capture(file, progress);
      },
      [this, path](const capture::CapturePtr& other) {
        view_->compare_with(other);
        QStringList lines{tr("The Kernels tab compares this run, which took %1, with %2, which took %3.")
                              .arg(to_qt(capture::run_time_text(*view_->study()->capture)),
                                   QFileInfo(path).fileName(), to_qt(capture::run_time_text(*other)))};
        for (const std::string& line : capture::replacement_lines(*view_->study()->capture))
          lines << to_qt(printable_line(line));
        messages_->show_message(theme::Tone::Note, lines.mid(0, 4).join('\n'));
        messages_->add_button(tr("End the comparison"), [this] { view_->compare_with(nullptr); });
      },
      [this](const Failure& failure) { messages_->show_error(failure.message); });
}

void CapturePage::export_trace(const QString& path) {
  if (path.isEmpty()) return;
  link_.run(
      this, {"capture.export", tr("Exporting the trace"), true},
      [capture = view_->study()->capture, file = path.toStdString()](Session&, const Progress& progress) {
        capture::write_chrome_trace(*capture, file, progress);
      },
      [this, path] { Q_EMIT status_message(tr("Saved %1").arg(path)); },
      [this](const Failure& failure) { messages_->show_error(failure.message); });
}

void CapturePage::open(Pick pick, std::size_t count) {
  if (messages_->tone() != theme::Tone::Warning) messages_->clear();
  const bool is_build = pick.kind == Pick::Kind::Build;
  const QString which = is_build     ? tr("build %1").arg(pick.index + 1)
                        : count == 1 ? tr("launch %1").arg(pick.index + 1)
                                     : tr("launches %1 to %2").arg(pick.index + 1).arg(pick.index + count);
  link_.run(
      this, {"capture.open", tr("Reading %1").arg(which), true},
      [capture = view_->study()->capture, pick, count, is_build](Session&, const Progress&) {
        if (!is_build) return launch_of(capture::recording_of(*capture, pick.index, count));
        Launch launch;
        launch.programs = {capture::code_of(*capture, pick.index)};
        return launch;
      },
      [this, is_build, origin = tr("%1 of %2").arg(which, QFileInfo(path_).fileName())](
          const Launch& launch) { Q_EMIT open_in_kernel_page(launch, origin, !is_build); },
      [this, pick, count](const Failure& failure) {
        if (failure.as<capture::NoSnapshot>() == nullptr) return messages_->show_error(failure.message);
        offer_snapshots(failure.message, pick.index, count);
      });
}

void CapturePage::offer_snapshots(const QString& reason, capture::Index first, std::size_t count) {
  messages_->show_message(theme::Tone::Note, reason.front().toUpper() + reason.mid(1) + '.');
  if (recording_->is_running()) return;
  RecordRequest request = request_of_capture();
  request.snapshots = to_qt(capture::snapshot_choices(*view_->study()->capture, first, count));
  messages_->add_button(tr("Record again with a snapshot…"), [this, request] { show_form(request); });
}

bool CapturePage::is_busy() const { return recording_->is_running(); }

bool CapturePage::confirm_close() {
  if (!recording_->is_running() && !link_.is_running("capture.export")) return true;
  const QString question =
      recording_->is_running()
          ? tr("A program is being recorded. End it and quit? What was recorded stays in %1.")
                .arg(recording_->file())
          : tr("A trace is being exported. Quit without it?");
  return QMessageBox::question(this, tr("Quit"), question, QMessageBox::Yes | QMessageBox::Cancel) ==
         QMessageBox::Yes;
}

// Arguments may hold secrets, so they are not kept.
void CapturePage::save_state(QSettings& settings) const {
  settings.setValue("program", form_->request().command.front());
  settings.setValue("folder", form_->request().folder);
}

void CapturePage::restore_state(QSettings& settings) {
  form_->set_request({{settings.value("program").toString()}, settings.value("folder").toString()});
}

}  // namespace clscope
