// The kernel whose arguments and launches the overhead measurement times: two buffers, local memory,
// two scalars and a vector. It does next to nothing, so that the host's side is what gets measured.
kernel void six_arguments(global float* out, global const float* in, local float* scratch, uint count,
                          float factor, float4 offsets) {
  if (get_global_id(0) >= count) return;
  scratch[0] = in[0] * factor;
  out[0] = scratch[0] + offsets.x;
}
