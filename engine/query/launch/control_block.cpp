#include "engine/query/launch/control_block.h"

#include <algorithm>

namespace clscope::query {
namespace {

constexpr std::uint32_t kAll = 0xffff'ffff;
constexpr std::uint64_t kSampledChunks = 16;

std::uint32_t mask_if(bool condition) { return condition ? kAll : 0; }

// Looking at zones costs a little, and gains nothing where no chunk lies wholly on one side of an end.
bool zones_decide(const Table& table, int index, Zone touch, Zone inside) {
  const std::uint64_t stride = std::max<std::uint64_t>(table.chunks() / kSampledChunks, 1);
  for (std::uint64_t chunk = 0; chunk + 1 < table.chunks(); chunk += stride) {
    const Zone& zone = table.zones[chunk * table.columns.size() + index];
    if (zone.high < touch.low || zone.low > touch.high ||
        (zone.low >= inside.low && zone.high <= inside.high))
      return true;
  }
  return false;
}

void set_zones(device::Step& encoded, const SelectStep& step, const Table& table) {
  const Column& column = table.columns[step.column];
  if (column.position_codes && step.low_code == 0 && step.high_code == UINT64_MAX) return;
  const int unseen = column.has_fixed_point_positions() ? column.code_bits : 0;
  const Zone touch = column.position_codes ? Zone{step.low_code, step.high_code}
                                           : Zone{static_cast<std::uint64_t>(step.low >> unseen),
                                                  static_cast<std::uint64_t>(step.high >> unseen)};
  Zone inside = touch;
  if (column.has_fixed_point_positions()) {
    // Floats that share an end's position may lie on either side of it.
    if (encoded.has_low != 0) ++inside.low;
    if (encoded.has_high != 0 && inside.high-- == 0) inside = {UINT64_MAX, 0};
  }
  if (!zones_decide(table, step.column, touch, inside)) return;
  encoded.zone = step.column;
  encoded.touch_low = touch.low;
  encoded.touch_high = touch.high;
  encoded.inside_low = inside.low;
  encoded.inside_high = inside.high;
}

}  // namespace

std::uint32_t ControlBlock::add_zeros(std::size_t words) {
  const auto place = static_cast<std::uint32_t>(words_.size());
  words_.resize(place + (words + 3) / 4 * 4);
  return place;
}

std::uint32_t ControlBlock::add_offsets(const Batch& batch, std::span<const std::uint32_t> planes) {
  const std::uint32_t place = add_zeros(planes.size());
  std::transform(planes.begin(), planes.end(), words_.begin() + place,
                 [&](std::uint32_t plane) { return batch.offset_of(plane); });
  return place;
}

std::pair<std::uint32_t, std::uint32_t> ControlBlock::add_steps(const Pass& pass,
                                                                std::span<const SelectStep> condition,
                                                                const Batch& batch) {
  std::vector<device::Step> steps;
  if (batch.entry_offset != kNoPlane)
    steps.push_back({.kind = device::PLANE, .first = batch.entry_offset, .zone = kNoPlane});
  for (const SelectStep& step : condition) {
    device::Step& encoded =
        steps.emplace_back(device::Step{.kind = static_cast<std::uint32_t>(step.kind), .zone = kNoPlane});
    if (step.kind == StepKind::Plane) {
      encoded.first = batch.offset_of(pass.table->columns[step.column].present_plane());
      encoded.count = mask_if(step.flipped);
    }
    if (step.kind != StepKind::Range) continue;
    const Column& column = pass.table->columns[step.column];
    const StepDepth depth = depth_of(step, column, pass.bits);
    std::vector<device::Test> tests;
    tests.reserve(depth.planes + 1);
    for (int plane = 0; plane < depth.planes; ++plane) {
      const int bit = step.width(column) - 1 - plane;
      tests.push_back({batch.offset_of(step.plane(column, plane)), mask_if((step.low >> bit & 1) != 0),
                       mask_if((step.high >> bit & 1) != 0)});
    }
    // Comparing a plane again changes nothing, so a round never has to stop short.
    if (tests.size() % 2 != 0) tests.push_back(device::Test(tests.back()));
    encoded.first = add<device::Test>(tests);
    encoded.count = depth.planes;
    encoded.has_low = mask_if(depth.low > 0);
    encoded.has_high = mask_if(depth.high > 0);
    encoded.open_low = mask_if(depth.low > depth.planes);
    encoded.open_high = mask_if(depth.high > depth.planes);
    encoded.base = static_cast<std::int64_t>(column.base);
    encoded.unread_bits = step.width(column) - depth.planes;
    set_zones(encoded, step, *pass.table);
  }
  return {add<device::Step>(steps), static_cast<std::uint32_t>(steps.size())};
}

device::Layout ControlBlock::add_program(const RowProgram& program, const Assembly& assembly,
                                         std::span<const std::int64_t> constants, const Batch& batch) {
  return {.instructions = add<device::Instruction>(assembly.instructions),
          .instruction_count = static_cast<std::uint32_t>(assembly.instructions.size()),
          .constants = add(constants),
          .offsets = add_offsets(batch, program.planes),
          .bundles = static_cast<std::uint32_t>(program.bundles()),
          .key_words = static_cast<std::uint32_t>(program.key_words),
          .slot_cells = static_cast<std::uint32_t>(program.slot_cells),
          .outputs = static_cast<std::uint32_t>(program.outputs)};
}

}  // namespace clscope::query
