// The pages and the console, and the ways in which each leads to the others.
#pragma once

#include <QStackedWidget>
#include <QStringList>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "ui/panels/start/start_page.h"

namespace clscope {

class EngineLink;

enum class PageId : std::uint8_t { Start, Devices, Query, Kernel, Cache, Capture };

struct PageName {
  PageId id;
  const char* key;  // for --page, the settings and the icon
  const char* title;
  const char* purpose;
};

constexpr std::array<PageName, 6> kPageNames{{
    {PageId::Start, "start", "Start", "What clscope can do, and the recent files"},
    {PageId::Devices, "devices", "Devices", "What this machine's OpenCL devices are and can do"},
    {PageId::Query, "query", "Query", "Explore a data file with SQL and charts, on the active device"},
    {PageId::Kernel, "kernel", "Kernel", "Edit and run an OpenCL kernel"},
    {PageId::Cache, "cache", "Cache", "Every program that has been compiled"},
    {PageId::Capture, "capture", "Capture", "Record any OpenCL program, and see what it does"},
}};

class PageStack : public QStackedWidget {
  Q_OBJECT

 public:
  explicit PageStack(EngineLink& link);

  Page& page(PageId id) const;
  PageId current() const { return static_cast<PageId>(currentIndex()); }
  // The keyboard focus goes with it.
  void show_page(PageId id);
  // The main window docks it, and then owns it.
  QWidget* console() const { return console_; }

  struct Claim {
    std::optional<PageId> page;  // none for data, which the Query page tries to read
    bool is_program = false;
  };
  using Claims = std::vector<Claim>;
  // Reads the files' first bytes off this thread, and then tells which page claims each.
  void find_pages(const QStringList& paths, const std::function<void(const Claims&)>& done);
  // Gives each file to its page and shows the page of the first, a moment later; `then` follows.
  void open_files(const QStringList& paths, const std::function<void()>& then = {});
  // `patterns` are offered first, beside all files.
  void ask_for_files(const QString& title, const QStringList& patterns);
  // Runs it once the files that are loading have loaded.
  void run_query(const QString& sql);
  bool is_busy() const;

 Q_SIGNALS:
  // A page has written something there that the user should see.
  void console_wanted();

 private:
  void grant(StartPage::Wish wish);
  void hand_out(const QStringList& paths, const Claims& claims);

  EngineLink& link_;
  QWidget* console_ = nullptr;
  std::array<QWidget*, kPageNames.size()> first_focus_{};
};

}  // namespace clscope
