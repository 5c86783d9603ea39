// Closer looks at the current query, made only while their tab is in front: convergence and Explain.
#pragma once

#include <QObject>
#include <optional>
#include <vector>

#include "ui/panels/query/state/exploration.h"

namespace clscope {

struct QueryProfile {
  int bits = 0;
  std::vector<OperatorProfile> approximate;
  std::vector<OperatorProfile> exact;  // empty where the question stops at the bounds
  std::optional<double> bandwidth;     // bytes per second, of all active devices together
  QString devices;
};

class Studies : public QObject {
  Q_OBJECT

 public:
  Studies(EngineLink& link, Exploration& exploration, QObject* parent = nullptr);

  // The bounds at 1, 2, 3, ... bits, as far as they have arrived.
  const std::vector<Bounds>& convergence() const { return convergence_; }
  const std::optional<QueryProfile>& profile() const { return profile_; }
  const QString& problem() const { return problem_; }

 Q_SIGNALS:
  void changed();

 private:
  void reset();
  void start_what_is_due();
  void converge();
  void explain();
  void fail(const Failure& failure);

  EngineLink& link_;
  Exploration& exploration_;
  std::vector<Bounds> convergence_;
  std::optional<QueryProfile> profile_;
  std::optional<QueryView> started_;
  bool converged_ = false;
  QString problem_;
};

}  // namespace clscope
