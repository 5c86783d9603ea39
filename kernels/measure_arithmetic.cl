// Multiplies and adds as fast as the device can, to measure its throughput.
//
// SCALAR  float, double, half or uint
// VECTOR  that type, or the vector of it that fills a register
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#pragma OPENCL FP_CONTRACT ON

// Twelve independent chains hide the latency of two pipelines and still fit in sixteen registers.
#define EACH_CHAIN(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11)
#define START(n) VECTOR x##n = starts[n + (get_global_id(0) & 1)];
// A square cannot be folded into the next step, and small floats settle on a normal number.
#define STEP(n) x##n = x##n * x##n + addend;
#define ADD(n) sum += x##n;
#define FOUR_TIMES(WORK) WORK WORK WORK WORK

// One round is 12 x 32 multiply-adds on each lane. `starts` holds 13 vectors.
__kernel void multiply_add(__global const VECTOR* starts, float constant_term, uint rounds,
                           __global VECTOR* sums) {
  const VECTOR addend = (VECTOR)((SCALAR)constant_term);
  EACH_CHAIN(START)
  for (uint round = 0; round < rounds; ++round) {
    FOUR_TIMES(FOUR_TIMES(EACH_CHAIN(STEP) EACH_CHAIN(STEP)))
  }
  VECTOR sum = 0;
  EACH_CHAIN(ADD)
  sums[get_global_id(0)] = sum;
}
