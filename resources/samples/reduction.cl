// Each work-group sums its values in local memory, then adds
// that to the total. Take out a barrier and press Check.
// clscope: --global 1024 --local 32 --arg total=zeros:1

kernel void reduce(global const int* values, global int* total,
                   local int* partial) {
  const uint item = get_local_id(0);
  const uint size = get_local_size(0);
  partial[item] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint step = 1; step < size; step *= 2) {
    if (item % (2 * step) == 0 && item + step < size)
      partial[item] += partial[item + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (item == 0) atomic_add(total, partial[0]);
}
