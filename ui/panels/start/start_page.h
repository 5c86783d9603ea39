// The first screen: the four things that people come for, each with a way in and something to try.
#pragma once

#include <cstdint>

#include "ui/panels/page.h"

namespace clscope {

class DeviceChoice;

class StartPage : public Page {
  Q_OBJECT

 public:
  enum class Wish : std::uint8_t {
    Record,
    RecordSample,
    OpenKernel,
    SampleKernel,
    Devices,
    OpenReport,
    OpenData,
    SampleData
  };

  explicit StartPage(const DeviceChoice& devices, QWidget* parent = nullptr);

 Q_SIGNALS:
  void wished(clscope::StartPage::Wish wish);

 private:
  struct Card;
  QWidget* make_card(const Card& card);
};

}  // namespace clscope
