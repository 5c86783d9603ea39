// The environment variables through which clscope speaks to the recorder in the user's program.
#pragma once

namespace clscope::capture {

inline constexpr const char* kFileVariable = "CLSCOPE_CAPTURE";  // "IDENTITY:PATH", in decimal
// What the user had in $OCL_ICD_VENDORS and $OCL_ICD_FILENAMES, which now name the recorder.
inline constexpr const char* kVendorsVariable = "CLSCOPE_CAPTURE_VENDORS";
inline constexpr const char* kFilenamesVariable = "CLSCOPE_CAPTURE_FILENAMES";

// Not every loader reads $OCL_ICD_FILENAMES. That variable spells the recorder's path with this before the
// file's name, so the recorder can tell from its own name whether the program's loader does.
inline constexpr const char* kFilenamesMark = "/./";

}  // namespace clscope::capture
