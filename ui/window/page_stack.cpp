#include "ui/window/page_stack.h"

#include <QFile>
#include <QFileInfo>
#include <algorithm>

#include "ui/engine_link.h"
#include "ui/panels/cache/cache_page.h"
#include "ui/panels/capture/capture_page.h"
#include "ui/panels/console/console_panel.h"
#include "ui/panels/devices/devices_page.h"
#include "ui/panels/kernel/kernel_page.h"
#include "ui/panels/page.h"
#include "ui/panels/query/query_page.h"

namespace clscope {

PageStack::PageStack(EngineLink& link) {
  auto* devices = new DevicesPage(link);

  auto* query = new QueryPage(link);
  connect(query, &QueryPage::console_wanted, this, &PageStack::console_wanted);

  auto* kernel = new KernelPage(link);

  auto* cache = new CachePage(link);
  connect(query, &QueryPage::program_activated, this, [this, cache](const QString& routine) {
    cache->show_routine(routine);
    show_page(PageId::Cache);
  });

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

  for (Page* page : std::initializer_list<Page*>{devices, query, kernel, cache, capture}) {
    // Tab would jump to a focus proxy and pass over the controls before it.
    first_focus_[static_cast<std::size_t>(count())] = page->focusProxy();
    page->setFocusProxy(nullptr);
    addWidget(page);
    connect(page, &Page::open_requested, this, &PageStack::open_files);
  }
}

Page& PageStack::page(PageId id) const { return *static_cast<Page*>(widget(static_cast<int>(id))); }

void PageStack::show_page(PageId id) {
  QWidget* focus = page(id).focusWidget();
  if (focus == nullptr) focus = first_focus_[static_cast<std::size_t>(id)];
  setCurrentIndex(static_cast<int>(id));
  if (focus != nullptr && focus->isVisibleTo(this)) focus->setFocus();
}

PageId PageStack::page_of_file(const QString& path) const {
  constexpr qint64 kHeadBytes = 16384;
  QByteArray head;
  // Reading a pipe would wait, and would take its first bytes away.
  if (QFile file(path); QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly))
    head = file.read(kHeadBytes);
  for (const PageName& name : kPageNames) {
    if (page(name.id).claims_file(path, head)) return name.id;
  }
  return PageId::Query;
}

void PageStack::open_files(const QStringList& paths) {
  if (paths.isEmpty()) return;
  std::array<QStringList, kPageNames.size()> shares;
  for (const QString& path : paths) shares[static_cast<std::size_t>(page_of_file(path))].append(path);
  show_page(page_of_file(paths.front()));
  for (const PageName& name : kPageNames) {
    const QStringList& share = shares[static_cast<std::size_t>(name.id)];
    if (!share.isEmpty()) page(name.id).open_files(share);
  }
}

void PageStack::run_query(const QString& sql) {
  show_page(PageId::Query);
  static_cast<QueryPage&>(page(PageId::Query)).run_query(sql);
}

bool PageStack::is_busy() const {
  return std::ranges::any_of(kPageNames, [this](const PageName& name) { return page(name.id).is_busy(); });
}

}  // namespace clscope
