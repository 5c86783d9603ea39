#include "ui/widgets/editor/language_words.h"

namespace clscope {
namespace {

QByteArray opencl_types() {
  QByteArray types =
      "void bool unsigned signed size_t ptrdiff_t intptr_t uintptr_t event_t sampler_t image1d_t image2d_t "
      "image3d_t image1d_array_t image1d_buffer_t image2d_array_t";
  for (const char* scalar :
       {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"}) {
    for (const char* lanes : {"", "2", "3", "4", "8", "16"}) types.append(' ').append(scalar).append(lanes);
  }
  return types;
}

}  // namespace

const LanguageWords& words_of(CodeEditor::Language language) {
  static const LanguageWords opencl{
      "kernel __kernel global __global local __local constant __constant private __private read_only "
      "__read_only write_only __write_only read_write __attribute__ break case const continue default do "
      "else "
      "enum extern false for goto if inline restrict return sizeof static struct switch true typedef union "
      "volatile while",
      opencl_types(),
      "get_work_dim get_global_id get_global_size get_global_offset get_local_id get_local_size get_group_id "
      "get_num_groups barrier mem_fence printf abs min max clamp mix mad fma fabs fmin fmax fmod floor ceil "
      "round trunc sqrt rsqrt pow exp exp2 log log2 log10 sin cos tan atan2 dot cross length distance "
      "normalize "
      "isnan isinf isfinite any all select bitselect popcount clz rotate mul_hi atomic_add atomic_sub "
      "atomic_inc "
      "atomic_dec atomic_min atomic_max atomic_and atomic_or atomic_xor atomic_xchg atomic_cmpxchg "
      "vload_half "
      "vstore_half read_imagef read_imagei read_imageui write_imagef write_imagei write_imageui "
      "get_image_width "
      "get_image_height CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE"};
  static const LanguageWords sql{
      "select distinct from where group by having order asc desc nulls first last limit offset join inner "
      "left "
      "on using as and or not between in is null like ilike case when then else end true false filter cast",
      "date timestamp interval", "count sum min max avg extract date_trunc abs round coalesce"};
  return language == CodeEditor::Language::Sql ? sql : opencl;
}

}  // namespace clscope
