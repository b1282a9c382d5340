// In WebAssembly the C library would say why it aborts, and so import a file system. With these it
// finds every file closed, and the module imports nothing.
#ifdef __wasm__

#include <wasi/api.h>

extern "C" {
int32_t __imported_wasi_snapshot_preview1_fd_close(int32_t) { return __WASI_ERRNO_BADF; }
int32_t __imported_wasi_snapshot_preview1_fd_seek(int32_t, int64_t, int32_t, int32_t) {
  return __WASI_ERRNO_BADF;
}
int32_t __imported_wasi_snapshot_preview1_fd_write(int32_t, int32_t, int32_t, int32_t) {
  return __WASI_ERRNO_BADF;
}
}

#endif
