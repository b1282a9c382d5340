// Stands in for the parts of the C library that the WebAssembly module links and has no use for.
#ifdef __wasm__

#include <wasi/api.h>

#include <__verbose_abort>
#include <cstring>

extern "C" {
// The JSON lexer converts each decimal, and we read its text instead. The linker sends it here.
double __wrap_strtod(const char* text, char** end) {
  *end = std::strchr(const_cast<char*>(text), 0);
  return 0;
}

// The runtime would print why it aborts, where nobody could read it.
[[noreturn]] void abort_message(const char* /*format*/, ...) { __builtin_trap(); }

// Whatever else prints would import a file system. With these the module imports nothing.
int32_t __imported_wasi_snapshot_preview1_fd_close(int32_t) { return __WASI_ERRNO_BADF; }
int32_t __imported_wasi_snapshot_preview1_fd_seek(int32_t, int64_t, int32_t, int32_t) {
  return __WASI_ERRNO_BADF;
}
int32_t __imported_wasi_snapshot_preview1_fd_write(int32_t, int32_t, int32_t, int32_t) {
  return __WASI_ERRNO_BADF;
}
}

// The C++ library would too, and lets a program replace this.
void std::__libcpp_verbose_abort(const char* /*format*/, ...) { __builtin_trap(); }

#endif
