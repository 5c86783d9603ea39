#include "app/window/launch_options.h"

#include <QCommandLineParser>
#include <QUrl>
#include <cstdio>

namespace clscope {
namespace {

[[noreturn]] void refuse(const QString& message) {
  std::fprintf(stderr, "error: %s\nRun with --help for more information.\n", qUtf8Printable(message));
  std::exit(2);
}

int choice_of(const QCommandLineParser& parser, const QString& option, const QStringList& choices) {
  const auto index = static_cast<int>(choices.indexOf(parser.value(option)));
  if (index < 0)
    refuse(QString("--%1 takes one of %2, not \"%3\"").arg(option, choices.join(", "), parser.value(option)));
  return index;
}

QSize size_of(const QString& text) {
  constexpr int kLargest = 16384;
  const QSize size(text.section('x', 0, 0).toInt(), text.section('x', 1).toInt());
  if (size.isEmpty() || size.width() > kLargest || size.height() > kLargest) {
    refuse("--size takes a width and a height such as 1280x720, not \"" + text + "\"");
  }
  return size;
}

}  // namespace

LaunchOptions read_launch_options(int argc, char** argv) {
  QStringList pages;
  for (const PageName& name : kPageNames) pages << name.key;
  const QStringList schemes{"system", "light", "dark"};

  const QCoreApplication without_display(argc, argv);
  QCommandLineParser parser;
  parser.setApplicationDescription("Inspect OpenCL devices, run kernels, and query data files on them.");
  parser.addPositionalArgument("FILE", "Data files, kernels, device reports or a workspace.", "[FILE...]");
  parser.addOptions({
      {{"h", "help"}, "Print this help and exit."},
      {"version", "Print the version and exit."},
      {"query", "Run this once the files have loaded.", "SQL"},
      {"device",
       "gpu, cpu, a position in the ranking or part of a name; repeat it to split queries among devices.",
       "TEXT"},
      {"page", "The page to show: " + pages.join(", ") + ".", "PAGE"},
      {"colours", "The palette: " + schemes.join(", ") + ".", "SCHEME"},
      {"size", "The size of the window, such as 1280x720.", "SIZE"},
      {"screenshot",
       "Wait until the work is done, save the window and exit, with status 1 if a file or the query failed.",
       "OUT.png"},
  });
  if (!parser.parse(QCoreApplication::arguments())) refuse(parser.errorText());
  if (parser.isSet("help")) parser.showHelp();
  if (parser.isSet("version")) parser.showVersion();

  LaunchOptions options{.devices = parser.values("device")};
  for (const QString& file : parser.positionalArguments()) {
    options.files << (file.startsWith("file://") ? QUrl(file).toLocalFile() : file);
  }
  if (parser.isSet("query")) options.query = parser.value("query");
  if (parser.isSet("page")) options.page = static_cast<PageId>(choice_of(parser, "page", pages));
  if (parser.isSet("colours"))
    options.scheme = static_cast<theme::Scheme>(choice_of(parser, "colours", schemes));
  if (parser.isSet("size")) options.size = size_of(parser.value("size"));
  if (parser.isSet("screenshot")) options.screenshot = parser.value("screenshot");
  return options;
}

}  // namespace clscope
