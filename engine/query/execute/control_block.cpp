#include "engine/query/execute/control_block.h"

#include <algorithm>

namespace clscope::query {
namespace {

constexpr std::uint32_t kAll = 0xffff'ffff;
constexpr std::uint64_t kSampledChunks = 16;

// Step in select.cl.
struct DeviceStep {
  std::uint32_t kind = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint32_t zone = kNoPlane;
  std::uint32_t has_low = 0;
  std::uint32_t has_high = 0;
  std::uint32_t open_low = 0;
  std::uint32_t open_high = 0;
  Zone touch;
  Zone inside;
  std::int64_t base = 0;
  std::uint64_t unread_bits = 0;
};

using PlaneTest = std::array<std::uint32_t, 4>;

std::uint32_t mask_if(bool condition) { return condition ? kAll : 0; }

// Looking at zones costs a little, and gains nothing where every chunk spans the column's range.
bool is_clustered(const Table& table, int index, int zone_bits) {
  const std::uint64_t stride = std::max<std::uint64_t>(table.chunks() / kSampledChunks, 1);
  for (std::uint64_t chunk = 0; chunk + 1 < table.chunks() && zone_bits > 0; chunk += stride) {
    const Zone& zone = table.zones[chunk * table.columns.size() + index];
    if (zone.high - zone.low < std::uint64_t{1} << (zone_bits - 1)) return true;
  }
  return false;
}

void set_zones(DeviceStep& encoded, const SelectStep& step, const Table& table) {
  const Column& column = table.columns[step.column];
  const int unseen = column.type == Type::Float ? column.code_bits : 0;
  if (!is_clustered(table, step.column, column.bits() - unseen)) return;
  encoded.zone = step.column;
  encoded.touch = {static_cast<std::uint64_t>(step.low >> unseen),
                   static_cast<std::uint64_t>(step.high >> unseen)};
  encoded.inside = encoded.touch;
  if (column.type != Type::Float) return;
  // Floats that share an end's position may lie on either side of it.
  if (encoded.has_low != 0) ++encoded.inside.low;
  if (encoded.has_high != 0 && encoded.inside.high-- == 0) encoded.inside = {UINT64_MAX, 0};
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
  std::vector<DeviceStep> steps;
  if (batch.entry_offset != kNoPlane)
    steps.push_back({static_cast<std::uint32_t>(StepKind::Plane), batch.entry_offset});
  for (const SelectStep& step : condition) {
    DeviceStep& encoded = steps.emplace_back(DeviceStep{static_cast<std::uint32_t>(step.kind)});
    if (step.kind == StepKind::Plane) {
      encoded.first = batch.offset_of(pass.table->columns[step.column].present_plane());
      encoded.count = mask_if(step.flipped);
    }
    if (step.kind != StepKind::Range) continue;
    const Column& column = pass.table->columns[step.column];
    const StepDepth depth = depth_of(step, column, pass.bits);
    std::vector<PlaneTest> tests;
    tests.reserve(depth.planes + 1);
    for (int plane = 0; plane < depth.planes; ++plane) {
      const int bit = column.bits() - 1 - plane;
      tests.push_back({batch.offset_of(column.first_plane + plane), mask_if((step.low >> bit & 1) != 0),
                       mask_if((step.high >> bit & 1) != 0)});
    }
    // Comparing a plane again changes nothing, so a round never has to stop short.
    if (tests.size() % 2 != 0) tests.push_back(PlaneTest(tests.back()));
    encoded.first = add<PlaneTest>(tests);
    encoded.count = depth.planes;
    encoded.has_low = mask_if(depth.low > 0);
    encoded.has_high = mask_if(depth.high > 0);
    encoded.open_low = mask_if(depth.low > depth.planes);
    encoded.open_high = mask_if(depth.high > depth.planes);
    encoded.base = static_cast<std::int64_t>(column.base);
    encoded.unread_bits = column.bits() - depth.planes;
    set_zones(encoded, step, *pass.table);
  }
  return {add<DeviceStep>(steps), static_cast<std::uint32_t>(steps.size())};
}

ProgramLayout ControlBlock::add_program(const RowProgram& program, const Assembly& assembly,
                                        std::span<const std::int64_t> constants, const Batch& batch) {
  return {.instructions = add<DeviceInstruction>(assembly.instructions),
          .instruction_count = static_cast<std::uint32_t>(assembly.instructions.size()),
          .constants = add(constants),
          .offsets = add_offsets(batch, program.planes),
          .bundles = static_cast<std::uint32_t>(program.bundles()),
          .key_words = static_cast<std::uint32_t>(program.key_words),
          .slot_cells = static_cast<std::uint32_t>(program.slot_cells),
          .outputs = static_cast<std::uint32_t>(program.outputs)};
}

}  // namespace clscope::query
