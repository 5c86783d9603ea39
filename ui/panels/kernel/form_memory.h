// What was typed into the form for each file, so that opening another loses nothing.
#pragma once

#include <QList>
#include <QString>
#include <optional>

#include "engine/launch/launch.h"

class QSettings;

namespace clscope {

// It keeps the steps, buffers, expected values and build options of the latest files: no source and no data.
class FormMemory {
 public:
  static bool same_form(const Launch& one, const Launch& other);

  void remember(const QString& key, const Launch& launch);
  // `launch` with what was remembered under that key; nothing where that changes nothing.
  std::optional<Launch> recall(const QString& key, const Launch& launch) const;

  void save(QSettings& settings) const;
  void restore(QSettings& settings);

 private:
  struct Entry {
    QString key;
    QString json;  // a launch
  };
  QList<Entry> entries_;  // the latest first
};

}  // namespace clscope
