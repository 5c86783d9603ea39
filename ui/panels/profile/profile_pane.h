// The Profile tab: the verdict on a launch, its figures and its roofline.
#pragma once

#include <QWidget>
#include <array>

#include "engine/profile/profile.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPushButton;

namespace clscope {

class ChartView;

// Warnings for the lines whose global accesses are strided or scattered.
std::vector<Finding> access_findings(const LaunchProfile& profile);

class ProfilePane : public QWidget {
  Q_OBJECT

 public:
  explicit ProfilePane(QWidget* parent = nullptr);

  GivenWork given() const;
  // Null clears it.
  void show_profile(std::shared_ptr<const LaunchProfile> profile);
  // For another kernel, of which the user's figures say nothing.
  void reset();

 Q_SIGNALS:
  void profile_requested();

 private:
  QLayout* make_footer();
  const StepProfile& chosen_step() const;
  void show_choice();

  QComboBox* steps_;  // all of them, and then each
  QLabel* verdict_;
  QFormLayout* facts_;
  ChartView* chart_;
  QLabel* notes_;
  std::array<QLineEdit*, 3> given_{};
  QPushButton* show_code_;
  std::shared_ptr<const LaunchProfile> profile_;
};

}  // namespace clscope
