// What the user wants recorded.
#pragma once

#include <QString>
#include <QStringList>

namespace clscope {

struct RecordRequest {
  QStringList command;
  QString folder;
  QString snapshots = "first";  // values of --snapshot, with blanks between
  QString output;               // empty for a new file in clscope's own folder
  bool device_times = true;
  bool cache = false;
  QStringList replacements;  // launch files, for --use
};

}  // namespace clscope
