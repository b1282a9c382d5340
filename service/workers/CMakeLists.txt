target_sources(reprise_simulator PRIVATE child_process.cc node_pool.cc node_worker.cc)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS worker.cjs)
file(READ worker.cjs worker_source)
configure_file(worker_source.h.in worker_source.h @ONLY)
# Public, since clang-tidy reads this library with the flags of the one above it.
target_include_directories(reprise_simulator PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
