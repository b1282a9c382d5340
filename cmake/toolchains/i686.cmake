# 32-bit x86. Programs are static, so that an x86-64 machine runs them with no 32-bit libraries.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR i686)
# Clang is the quicker to compile. It takes the libraries and the linker of Debian's cross GCC.
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_CXX_COMPILER_TARGET i686-linux-gnu)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
