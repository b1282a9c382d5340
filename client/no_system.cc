// Stands in for the parts of the C library that the WebAssembly module links and has no use for.
#ifdef __wasm__

#include <wasi/api.h>

#include <cstring>

extern "C" {
// The JSON lexer converts each decimal, and we read its text instead. The linker sends it here.
double __wrap_strtod(const char* text, char** end) {
  *end = std::strchr(const_cast<char*>(text), 0);
  return 0;
}

// An abort would say why, and so import a file system. With these the module imports nothing.
int32_t __imported_wasi_snapshot_preview1_fd_close(int32_t) { return __WASI_ERRNO_BADF; }
int32_t __imported_wasi_snapshot_preview1_fd_seek(int32_t, int64_t, int32_t, int32_t) {
  return __WASI_ERRNO_BADF;
}
int32_t __imported_wasi_snapshot_preview1_fd_write(int32_t, int32_t, int32_t, int32_t) {
  return __WASI_ERRNO_BADF;
}
}

#endif
