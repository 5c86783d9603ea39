// A Qt plug-in that tells a script what the real program shows, and where. It never acts on the program.
// Each byte written to the socket $CLSCOPE_PROBE_SOCKET is answered with one line of JSON:
// 'b' asks whether the window is busy, 'w' also for its widgets, and 's' also for the GUI thread's longest
// stall since the last 's'.
#pragma once

#include <QGenericPlugin>
#include <QJsonArray>

class ProbePlugin : public QGenericPlugin {
  Q_OBJECT
  Q_PLUGIN_METADATA(IID QGenericPluginFactoryInterface_iid FILE "probe.json")

 public:
  QObject* create(const QString& key, const QString& specification) override;
};

// Every widget on the screen, and the cells, tabs, menu entries and plots inside them.
QJsonArray visible_items();
