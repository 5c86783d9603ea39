// QScintilla's headers, which use the Qt keywords that this project turns off.
#pragma once

#include <QAbstractScrollArea>

#define signals Q_SIGNALS  // NOLINT(readability-identifier-naming)
#define slots Q_SLOTS      // NOLINT(readability-identifier-naming)
#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexercpp.h>
#include <Qsci/qscilexersql.h>
#include <Qsci/qsciscintilla.h>
#undef signals
#undef slots
