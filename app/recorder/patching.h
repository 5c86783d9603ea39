// Changes pointers inside a loaded library, where the dynamic linker may have made them read-only.
#pragma once

#include <cstddef>

namespace clscope::recorder {

// Copies the bytes and leaves the protection as it was. Does nothing where the system refuses.
void overwrite(void* place, const void* bytes, std::size_t size);

}  // namespace clscope::recorder
