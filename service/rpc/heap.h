// By default glibc hands a large reply's memory back to the system as soon as it is freed, and the
// next reply faults it in again. That is a third of a batch's time, and it does not scale by cores.
#pragma once

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace reprise {

// For the whole process.
inline void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  mallopt(M_TOP_PAD, 1 << 20);
#endif
}

// A server does this now and then, so that it shrinks again after a busy spell.
inline void return_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace reprise
