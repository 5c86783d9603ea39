// Makes the reference launch of a tuning, and from it the recording of each candidate.
#pragma once

#include "engine/tune/tune_space.h"
#include "engine/workbench/workbench.h"

namespace clscope {

// Once made, safe from many threads.
class Candidates {
 public:
  // Builds the reference: the launch as given, in which a macro without a value takes its first.
  Candidates(Workbench& bench, Launch launch, const TuneSpace& space, const DeviceInfo& device);

  const Workbench::Prepared& reference() const { return reference_; }
  Symbols symbols() const;

  // Builds its programs on that workbench. Buffers that do not follow a varied name share the reference's
  // bytes, whatever type the candidate reads them as.
  Recording recording(Workbench& bench, const Texts& values, const DeviceInfo& device) const;

  // Whether a candidate's recording needs its own macros and types, which may take a second build.
  bool needs_full_outlines() const { return needs_full_outlines_; }

 private:
  Launch varied(const Launch& launch, Texts values) const;
  void add_size_names(std::vector<ProgramOutline>& outlines, const Texts& values) const;
  Texts study_names(const Launch& launch, const TuneSpace& space);
  void share_buffers(const TuneSpace& space);

  std::size_t step_;
  std::set<std::string> size_names_;  // that no source mentions, so that one build serves all their values
  Workbench::Prepared reference_;
  Launch shared_;
  bool needs_full_outlines_ = false;
};

}  // namespace clscope
