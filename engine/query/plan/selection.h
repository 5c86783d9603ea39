// Splits a WHERE into what the select kernel decides on bit planes and what is left to a row program.
#pragma once

#include "engine/query/plan/lowering.h"

namespace clscope::query {

enum class StepKind : std::uint8_t {
  Range = device::RANGE,
  Plane = device::PLANE,
  Nothing = device::NOTHING,
  Either = device::EITHER,
  Or = device::OR,
  EndEither = device::END_EITHER
};

struct SelectStep {
  StepKind kind = StepKind::Nothing;
  int column = 0;
  bool flipped = false;  // Plane: keeps the rows that are NULL
  // Range: over a column's planes but the skipped ones, from 0 to all ones at the most.
  UInt128 low = 0;
  UInt128 high = 0;
  bool exact = false;  // read in full even for bounds
  // The leading planes of the code in which all rows at an end's position agree with that end.
  int skipped = 0;
  std::uint64_t low_code = 0;  // the ends again, for zones
  std::uint64_t high_code = UINT64_MAX;

  int width(const Column& own) const { return own.bits() - skipped; }
  std::uint32_t plane(const Column& own, int index) const {
    return own.first_plane + index + (index < own.position_bits ? 0 : skipped);
  }

  bool operator==(const SelectStep&) const = default;
};

struct Selection {
  std::vector<SelectStep> steps;
  std::vector<Expr> rest;  // conditions for a row program
  bool has_joins = false;  // inner ones, which drop rows too

  bool needs_row_program() const { return has_joins || !rest.empty(); }
};

Selection plan_selection(const BoundQuery& query, const Planner& planner);

// Adds steps that keep the rows whose ordinal in a root column lies in `ranges`, whatever the bits.
void keep_ordinals(Selection& selection, const Table& table, int column, const Ranges& ranges);

// The program that clears the masks' bits of the rows that the rest of the selection drops or doubts.
RowProgram plan_mask_program(const BoundQuery& query, const Selection& selection, const Planner& planner,
                             std::optional<int> bits);

// How many planes a Range step reads at the most, and after how many each end is settled.
struct StepDepth {
  int planes = 0;
  int low = 0;
  int high = 0;
};
StepDepth depth_of(const SelectStep& step, const Column& column, std::optional<int> bits);

}  // namespace clscope::query
