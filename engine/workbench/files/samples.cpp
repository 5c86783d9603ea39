#include "engine/workbench/files/samples.h"

#include "engine/opencl/embedded_files.h"

namespace clscope {
namespace {

Launch sample(const char* file) {
  const std::string source(embedded_file(std::string("resources/samples/") + file));
  return {.programs = {{{.routine = file, .source = source}}}, .gaps = Gaps::Fill};
}

Launch blur() {
  Launch launch = sample("blur.cl");
  launch.buffers = {{"rows", "zeros:source_width x source_height"}};
  const std::string size = "source_width, source_height";
  launch.steps = {
      {.kernel = "blur_rows",
       .global = size,
       .arguments = {{"source", "random:48x32"}, {"result", "buffer:rows"}}},
      {.kernel = "blur_columns",
       .global = size,
       .arguments = {{"source", "buffer:rows"}, {"result", "zeros:source_width x source_height"}}}};
  return launch;
}

}  // namespace

std::vector<KernelSample> samples() {
  return {{"Hello printf", sample("hello.cl")},  {"SAXPY", sample("saxpy.cl")},
          {"Reduction", sample("reduction.cl")}, {"Tiled matrix product", sample("matrix_product.cl")},
          {"Image", sample("image.cl")},         {"Blur, in two steps", blur()}};
}

}  // namespace clscope
