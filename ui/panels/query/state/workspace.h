// A saved Query page: its files, queries and charts. docs/formats.md describes the file.
#pragma once

#include <QByteArray>
#include <QStringList>
#include <filesystem>

#include "ui/panels/query/state/findings.h"
#include "ui/panels/query/state/table_source.h"

namespace clscope {

inline constexpr auto kWorkspaceSuffix = "clscope";

struct Workspace {
  std::vector<TableSource> tables;
  Question question;
  bool log_scale = false;
  QString chart_title;  // empty for the chart's own
  QStringList history;  // of queries on these tables, newest first
};

// By a file's name or its first bytes.
bool is_workspace(const QString& path, const QByteArray& head);

// Paths are stored relative to the workspace, so that a folder can move as a whole. These throw Error.
void save_workspace(const Workspace& workspace, const std::filesystem::path& file);
// What that would write.
std::string workspace_json(Workspace workspace, const std::filesystem::path& file);
Workspace read_workspace(const std::filesystem::path& file, const Progress& progress);

}  // namespace clscope
