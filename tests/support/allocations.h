// Counts every allocation of the program that includes it, which it may do in one file only.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <new>

namespace reprise::test {
inline size_t allocations = 0;
}  // namespace reprise::test

void* operator new(size_t size, const std::nothrow_t& /*unused*/) noexcept {
  ++reprise::test::allocations;
  return std::malloc(std::max<size_t>(size, 1));
}
void* operator new(size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }
