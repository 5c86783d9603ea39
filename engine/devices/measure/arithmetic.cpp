#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "engine/devices/measure/rig.h"

namespace clscope {
namespace {

struct NumberType {
  const char* name;
  const char* precision;
  const char* width_property;
  std::uint64_t bytes;
  float addend;
};

NumberType number_type_of(Quantity quantity) {
  if (quantity == Quantity::Fp64) return {"double", "f64", "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE", 8, 0.125F};
  if (quantity == Quantity::Fp16) return {"half", "f16", "CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF", 2, 0.125F};
  if (quantity == Quantity::Int32) return {"uint", "u32", "CL_DEVICE_NATIVE_VECTOR_WIDTH_INT", 4, 7};
  return {"float", "f32", "CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT", 4, 0.125F};
}

class ArithmeticRun {
 public:
  ArithmeticRun(Rig& rig, const NumberType& type) : rig_(rig) {
    // GPUs work on halves in pairs.
    const std::uint64_t least = type.bytes == 2 ? 2 : 1;
    lanes_ = std::bit_floor(
        std::clamp<std::uint64_t>(rig.device().number(type.width_property).value_or(1), least, 16));
    if (!rig.wants_vectors()) lanes_ = std::min<std::uint64_t>(lanes_, 2 * least);
    const std::string options =
        fmt::format("-DSCALAR={0} -DVECTOR={0}{1}", type.name, lanes_ == 1 ? "" : std::to_string(lanes_));
    kernel_ = rig.kernel("measure_arithmetic", type.precision, options, "multiply_add");
    group_ = rig.group_size(kernel_);
    items_ =
        std::clamp<std::uint64_t>(rig.device().compute_units.value_or(1), 1, 4096) * kGroupsForUnit * group_;
    // As any floating-point type, these bytes are a small normal number.
    starts_ = rig.filled_buffer(16 * lanes_ * type.bytes, 0x30);
    sums_ = Buffer(rig.context(), items_ * lanes_ * type.bytes);
    kernel_.set_all(starts_, type.addend, cl_uint{0}, sums_);
  }

  void launch(std::uint32_t rounds) {
    kernel_.set(2, rounds);
    rig_.queue().launch(kernel_, {items_}, {group_});
  }
  void launch_one_idle_group() { rig_.queue().launch(kernel_, {group_}, {group_}); }
  double operations_in_round() const {
    return static_cast<double>(items_ * lanes_ * kMultiplyAddsInRound * 2);
  }

 private:
  static constexpr std::uint64_t kGroupsForUnit = 24;
  static constexpr std::uint64_t kMultiplyAddsInRound = 384;  // as in the kernel

  Rig& rig_;
  Kernel kernel_;
  Buffer starts_, sums_;
  std::uint64_t lanes_ = 1;
  std::size_t group_ = 1;
  std::size_t items_ = 1;
};

}  // namespace

Figure measure_arithmetic(Rig& rig, Quantity quantity) {
  ArithmeticRun run(rig, number_type_of(quantity));
  const Rig::Work rounds = [&](std::uint32_t repeats) { run.launch(repeats); };
  return figure_of(quantity, 0,
                   rig.rates(rounds, rig.calibrate(rounds), run.operations_in_round(), kSamples));
}

Figure measure_latency(Rig& rig) {
  constexpr std::size_t kLaunches = 200;
  ArithmeticRun run(rig, number_type_of(Quantity::Fp32));
  const Rig::Work launch = [&](std::uint32_t) { run.launch_one_idle_group(); };
  rig.seconds_of(launch, 1);
  std::vector<double> microseconds = rig.rates(launch, 1, 1, kLaunches);
  for (double& sample : microseconds) sample = 1e-3 / sample;
  return figure_of(Quantity::Latency, 0, std::move(microseconds));
}

}  // namespace clscope
