// In a game's unity batch, its cold sources lie between this file and cold_end.cc. The rules and
// the table come first, so every inline function and template that they use is optimised in full.
#if defined(__OPTIMIZE__) && !defined(__clang__)
#pragma GCC push_options
#pragma GCC optimize("Og")
#define REPRISE_IN_COLD_SOURCES
#endif
