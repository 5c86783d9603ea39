#include "ui/window/page_stack.h"

#include <QFile>
#include <QFileDialog>
#include <QFileInfo>
#include <algorithm>
#include <map>

#include "engine/workbench/files/samples.h"
#include "ui/engine_link.h"
#include "ui/panels/cache/cache_page.h"
#include "ui/panels/capture/capture_page.h"
#include "ui/panels/console/console_panel.h"
#include "ui/panels/devices/devices_page.h"
#include "ui/panels/devices/report_dialogs.h"
#include "ui/panels/kernel/kernel_page.h"
#include "ui/panels/page.h"
#include "ui/panels/query/query_page.h"
#include "ui/recent_files.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

struct FileStart {
  QByteArray head;
  bool is_program = false;
};

}  // namespace

PageStack::PageStack(EngineLink& link) : link_(link) {
  auto* devices = new DevicesPage(link);

  auto* query = new QueryPage(link);
  connect(query, &QueryPage::console_wanted, this, &PageStack::console_wanted);
  connect(query, &QueryPage::attention_wanted, this, [this] { show_page(PageId::Query); });

  auto* kernel = new KernelPage(link);

  auto* cache = new CachePage(link);
  const auto show_in_cache = [this, cache](const QString& routine) {
    cache->show_routine(routine);
    show_page(PageId::Cache);
  };
  connect(query, &QueryPage::program_activated, this, show_in_cache);
  connect(kernel, &KernelPage::program_activated, this, show_in_cache);

  auto* capture = new CapturePage(link);
  connect(capture, &CapturePage::open_in_kernel_page, this,
          [this, kernel](const Launch& launch, const QString& origin, bool run) {
            show_page(PageId::Kernel);
            kernel->open_launch(launch, origin, run);
          });
  connect(kernel, &KernelPage::use_wanted, this, [this, capture](const QString& launch_file) {
    show_page(PageId::Capture);
    capture->offer_replacement(launch_file);
  });
  connect(capture, &CapturePage::tables_wanted, this, [this, query](const QString& path) {
    show_page(PageId::Query);
    query->open_capture(path);
  });

  connect(kernel, &KernelPage::fit_wanted, this, [this, devices, kernel] {
    show_page(PageId::Devices);
    devices->hold_against_devices(kernel->launch());
  });
  connect(capture, &CapturePage::fit_wanted, this, [this, devices](const QString& path) {
    show_page(PageId::Devices);
    devices->hold_against_devices(path);
  });

  auto* console = new ConsolePanel(link.session().console());
  console_ = console;
  console->setFocusProxy(nullptr);

  connect(kernel, &KernelPage::console_wanted, this, &PageStack::console_wanted);
  connect(kernel, &KernelPage::attention_wanted, this, [this] { show_page(PageId::Kernel); });
  connect(cache, &CachePage::open_in_kernel_page, this, [this, kernel](const ProgramSource& program) {
    kernel->open_program(program);
    show_page(PageId::Kernel);
  });
  connect(console, &ConsolePanel::location_activated, this,
          [this, kernel](const QString& file, int line, int column, const QString& routine) {
            if (kernel->show_location(file, line, column, routine)) show_page(PageId::Kernel);
          });

  auto* start = new StartPage(link.devices());
  connect(start, &StartPage::wished, this, &PageStack::grant);

  for (Page* page : std::initializer_list<Page*>{start, devices, query, kernel, cache, capture}) {
    // Tab would jump to a focus proxy and pass over the controls before it.
    first_focus_[static_cast<std::size_t>(count())] = page->focusProxy();
    page->setFocusProxy(nullptr);
    addWidget(page);
    connect(page, &Page::open_requested, this, [this](const QStringList& paths) { open_files(paths); });
  }
}

void PageStack::grant(StartPage::Wish wish) {
  using enum StartPage::Wish;
  switch (wish) {
    case Record:
      return show_page(PageId::Capture);
    case RecordSample:
      show_page(PageId::Capture);
      return static_cast<CapturePage&>(page(PageId::Capture)).record_sample();
    case OpenKernel:
      return ask_for_files(tr("Open a kernel"), {tr("Kernels and launches (*.cl *.cllaunch)")});
    case SampleKernel:
      show_page(PageId::Kernel);
      return static_cast<KernelPage&>(page(PageId::Kernel))
          .open_launch(samples().front().launch, tr("sample"), true);
    case Devices:
      return show_page(PageId::Devices);
    case OpenReport:
      return open_files(ask_for_reports(window()));
    case OpenData:
      return static_cast<QueryPage&>(page(PageId::Query)).browse(false);
    case SampleData:
      show_page(PageId::Query);
      return static_cast<QueryPage&>(page(PageId::Query)).open_sample();
  }
}

Page& PageStack::page(PageId id) const { return *static_cast<Page*>(widget(static_cast<int>(id))); }

void PageStack::show_page(PageId id) {
  QWidget* focus = page(id).focusWidget();
  if (focus == nullptr) focus = first_focus_[static_cast<std::size_t>(id)];
  setCurrentIndex(static_cast<int>(id));
  if (focus != nullptr && focus->isVisibleTo(this)) focus->setFocus();
}

void PageStack::find_pages(const QStringList& paths, const std::function<void(const Claims&)>& done) {
  link_.run(
      this, {.aside = true},
      [paths](Session&, const Progress&) {
        constexpr qint64 kHeadBytes = 16384;
        std::vector<FileStart> starts;
        for (const QString& path : paths) {
          // Reading a pipe would wait, and would take its first bytes away.
          const QFileInfo info(path);
          QFile file(path);
          const QByteArray head =
              info.isFile() && file.open(QIODevice::ReadOnly) ? file.read(kHeadBytes) : QByteArray();
          starts.push_back(
              {head, (head.startsWith("\177ELF") || head.startsWith("#!")) && info.isExecutable()});
        }
        return starts;
      },
      [this, paths, done](const std::vector<FileStart>& starts) {
        Claims claims(paths.size());
        for (qsizetype i = 0; i < paths.size(); ++i) {
          if (starts[i].is_program) claims[i] = {PageId::Capture, true};
          for (const PageName& name : kPageNames) {
            if (!claims[i].page && page(name.id).claims_file(paths[i], starts[i].head))
              claims[i].page = name.id;
          }
        }
        done(claims);
      });
}

void PageStack::open_files(const QStringList& paths, const std::function<void()>& then) {
  if (paths.isEmpty()) return then ? then() : void();
  find_pages(paths, [this, paths, then](const Claims& claims) {
    hand_out(paths, claims);
    if (then) then();
  });
}

void PageStack::hand_out(const QStringList& paths, const Claims& claims) {
  std::map<std::optional<PageId>, QStringList> shares;
  QString sql_file;
  show_page(claims.front().page.value_or(PageId::Query));
  for (qsizetype i = 0; i < paths.size(); ++i) {
    if (claims[i].is_program) {
      static_cast<CapturePage&>(page(PageId::Capture)).offer_program(paths[i]);
    } else if (QueryPage::is_sql_file(paths[i])) {
      sql_file = paths[i];
    } else {
      shares[claims[i].page] << paths[i];
    }
  }
  const QStringList data = shares[std::nullopt];
  auto& query = static_cast<QueryPage&>(page(PageId::Query));
  for (const auto& [id, share] : shares) {
    if (id == PageId::Query) {
      query.open_workspace(share.back(), data);
    } else if (id) {
      page(*id).open_files(share);
    }
  }
  if (!data.isEmpty() && !shares.contains(PageId::Query)) query.open_files(data);
  if (!sql_file.isEmpty()) query.open_sql(sql_file);
}

void PageStack::ask_for_files(const QString& title, const QStringList& patterns) {
  QStringList filters = patterns + QStringList{tr("All files (*)")};
  filters.removeDuplicates();
  const QString folder = QFileInfo(RecentFiles::paths().value(0)).path();
  open_files(QFileDialog::getOpenFileNames(window(), title, folder, filters.join(";;")));
}

void PageStack::run_query(const QString& sql) {
  show_page(PageId::Query);
  static_cast<QueryPage&>(page(PageId::Query)).run_query(sql);
}

bool PageStack::is_busy() const {
  return std::ranges::any_of(kPageNames, [this](const PageName& name) { return page(name.id).is_busy(); });
}

}  // namespace clscope
