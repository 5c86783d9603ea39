// The GPU peers over plain 32-bit columns: CUB's reduction for the range count, and one fused kernel for
// TPC-H Q6. A time runs from the launch to the result on the host. peer.h has the protocol.
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_reduce.cuh>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/benchmarks/query/row_values.h"

namespace clscope::benchmark {
namespace {

constexpr int kThreads = 256;
using Total = unsigned long long;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
struct DeviceArray {
  explicit DeviceArray(std::size_t size) { check(cudaMalloc(&data, size * sizeof(T))); }
  ~DeviceArray() { cudaFree(data); }
  DeviceArray(const DeviceArray&) = delete;
  T* data = nullptr;
};

template <class T>
T fetch(const T* device) {
  static T* pinned = nullptr;
  if (pinned == nullptr) check(cudaMallocHost(&pinned, sizeof(T)));
  check(cudaMemcpyAsync(pinned, device, sizeof(T), cudaMemcpyDeviceToHost));
  check(cudaStreamSynchronize(nullptr));
  return *pinned;
}

template <class Work>
double median_time(int runs, Work work) {
  work();
  std::vector<double> times(runs);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

__device__ std::uint64_t first_index() { return std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ std::uint64_t stride() { return std::uint64_t{gridDim.x} * blockDim.x; }

__global__ void fill_uniform(std::uint32_t* values, std::uint64_t rows) {
  for (std::uint64_t row = first_index(); row < rows; row += stride()) values[row] = uniform_value(row);
}

struct InRange {
  __host__ __device__ std::uint32_t operator()(std::uint32_t value) const {
    return value >= kRangeLow && value <= kRangeHigh;
  }
};

void range_count(std::uint64_t rows, int runs, int blocks) {
  const DeviceArray<std::uint32_t> values(rows);
  const DeviceArray<std::uint32_t> result(1);
  fill_uniform<<<blocks, kThreads>>>(values.data, rows);
  const auto flags = thrust::make_transform_iterator(values.data, InRange{});
  std::size_t bytes = 0;
  check(cub::DeviceReduce::Sum(nullptr, bytes, flags, result.data, rows));
  const DeviceArray<char> scratch(bytes);
  std::uint32_t count = 0;
  const double time = median_time(runs, [&] {
    check(cub::DeviceReduce::Sum(scratch.data, bytes, flags, result.data, rows));
    count = fetch(result.data);
  });
  std::printf("ok\t%f\t1\n%u\n", time, count);
}

// The columns are padded to whole vectors with rows that match nothing.
__global__ void fill_lineitem(int* date, int* discount, int* quantity, int* price, std::uint64_t rows) {
  for (std::uint64_t row = first_index(); row < (rows + 3) / 4 * 4; row += stride()) {
    date[row] = row < rows ? static_cast<int>(lineitem::ship_date(row)) : 0;
    discount[row] = static_cast<int>(lineitem::discount(row));
    quantity[row] = static_cast<int>(lineitem::quantity(row));
    price[row] = static_cast<int>(lineitem::extended_price(row, lineitem::parts_for(rows)));
  }
}

__device__ int revenue(int date, int discount, int quantity, int price) {
  constexpr int kStartOf1994 = 8766;
  constexpr int kStartOf1995 = 9131;
  const bool matches =
      date >= kStartOf1994 && date < kStartOf1995 && discount >= 5 && discount <= 7 && quantity < 24;
  return matches ? price * discount : 0;
}

__global__ void q6(const int4* __restrict__ date, const int4* __restrict__ discount,
                   const int4* __restrict__ quantity, const int4* __restrict__ price, std::uint64_t vectors,
                   Total* total) {
  Total sum = 0;
  for (std::uint64_t i = first_index(); i < vectors; i += stride()) {
    const int4 a = date[i], b = discount[i], c = quantity[i], d = price[i];
    sum += revenue(a.x, b.x, c.x, d.x) + revenue(a.y, b.y, c.y, d.y) + revenue(a.z, b.z, c.z, d.z) +
           revenue(a.w, b.w, c.w, d.w);
  }
  using Reduce = cub::BlockReduce<Total, kThreads>;
  __shared__ typename Reduce::TempStorage storage;
  sum = Reduce(storage).Sum(sum);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

void tpch_q6(std::uint64_t rows, int runs, int blocks) {
  const std::uint64_t vectors = (rows + 3) / 4;
  const DeviceArray<int4> date(vectors), discount(vectors), quantity(vectors), price(vectors);
  const DeviceArray<Total> result(1);
  fill_lineitem<<<blocks, kThreads>>>(&date.data->x, &discount.data->x, &quantity.data->x, &price.data->x,
                                      rows);
  Total total = 0;
  const double time = median_time(runs, [&] {
    check(cudaMemsetAsync(result.data, 0, sizeof(Total)));
    q6<<<blocks, kThreads>>>(date.data, discount.data, quantity.data, price.data, vectors, result.data);
    check(cudaGetLastError());
    total = fetch(result.data);
  });
  std::printf("ok\t%f\t1\n%llu.%04llu\n", time, total / 10'000, total % 10'000);
}

void serve() {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("ok\t0\t1\nCUDA %d.%d\n", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  std::string verb;
  std::uint64_t rows = 0;
  int runs = 0;
  while (std::fflush(stdout) == 0 && std::cin >> verb >> rows >> runs) {
    (verb == "q6" ? tpch_q6 : range_count)(rows, runs, device.multiProcessorCount * 32);
  }
}

}  // namespace
}  // namespace clscope::benchmark

int main() {
  try {
    clscope::benchmark::serve();
  } catch (const std::exception& error) {
    std::printf("error\t%s\n", error.what());
  }
}
