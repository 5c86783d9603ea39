// The arguments of the window's program.
#pragma once

#include <QSize>
#include <QStringList>
#include <optional>

#include "ui/widgets/theme.h"
#include "ui/window/page_stack.h"

namespace clscope {

struct LaunchOptions {
  QStringList files;
  QStringList devices;
  std::optional<QString> query;
  std::optional<PageId> page;
  std::optional<theme::Scheme> scheme;
  std::optional<QSize> size;
  std::optional<QString> screenshot;
};

// Needs no display. Ends the program after --help or --version, and with status 2 after a wrong call.
LaunchOptions read_launch_options(int argc, char** argv);

}  // namespace clscope
