// See cold_begin.cc.
#ifdef REPRISE_IN_COLD_SOURCES
#undef REPRISE_IN_COLD_SOURCES
#pragma GCC pop_options
#endif
