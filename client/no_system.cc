// In WebAssembly the C++ library would print why it aborts, and so import a file system. With these
// it traps instead, and the module imports nothing.
#ifdef __wasm__

#include <__verbose_abort>

extern "C" [[noreturn]] void abort_message(const char* /*format*/, ...) { __builtin_trap(); }

void std::__libcpp_verbose_abort(const char* /*format*/, ...) { __builtin_trap(); }

extern "C" [[noreturn]] void __assert_fail(const char* /*test*/, const char* /*file*/, int /*line*/,
                                           const char* /*function*/) {
  __builtin_trap();
}

#endif
