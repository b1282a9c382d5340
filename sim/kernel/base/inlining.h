#pragma once

// For a hot function with several callers. A build for size, such as WebAssembly's, keeps one copy.
#ifdef __OPTIMIZE_SIZE__
#define REPRISE_INLINE_FOR_SPEED inline
#else
#define REPRISE_INLINE_FOR_SPEED [[gnu::always_inline]] inline
#endif
