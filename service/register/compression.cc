#include "service/register/compression.h"

#include <zstd.h>

#include <cstdlib>
#include <memory>

namespace reprise {
namespace {

ZSTD_CCtx* context_at(int level) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> kContext(
      ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_reset(kContext.get(), ZSTD_reset_session_and_parameters);
  ZSTD_CCtx_setParameter(kContext.get(), ZSTD_c_compressionLevel, level);
  return kContext.get();
}

std::string compress_with(ZSTD_CCtx* context, std::string_view bytes) {
  std::string out(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size = ZSTD_compress2(context, out.data(), out.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) std::abort();  // With that much room, only for want of memory.
  return out.substr(0, size);
}

}  // namespace

std::string compress(std::string_view bytes) { return compress_with(context_at(1), bytes); }

std::string compress_tightly(std::string_view bytes) { return compress_with(context_at(7), bytes); }

std::string compress_against(std::string_view bytes, std::string_view base) {
  constexpr size_t kShortBase = size_t{16} << 10U;
  constexpr size_t kLongBase = size_t{64} << 10U;
  // A difference is too short to repay the coding tables that level 1 builds.
  ZSTD_CCtx* context = context_at(-1);
  // Its table of places is cleared each time, and one hit finds a whole stretch that is the same.
  // Zstandard 1.5.7 looks only at the end of a base that is over eight bytes for each place.
  if (base.size() <= kLongBase)
    ZSTD_CCtx_setParameter(context, ZSTD_c_hashLog, base.size() <= kShortBase ? 11 : 13);
  // The usual search would forget the start.
  if (base.size() > kLongBase)
    ZSTD_CCtx_setParameter(context, ZSTD_c_enableLongDistanceMatching, 1);
  ZSTD_CCtx_refPrefix(context, base.data(), base.size());
  return compress_with(context, bytes);
}

std::optional<std::string> decompress(std::string_view compressed, std::string_view base) {
  constexpr unsigned long long kLargest = 1U << 30U;
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> kContext(
      ZSTD_createDCtx(), ZSTD_freeDCtx);
  const unsigned long long size = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
  if (size > kLargest) return std::nullopt;  // As are its codes for errors.
  ZSTD_DCtx* context = kContext.get();
  ZSTD_DCtx_reset(context, ZSTD_reset_session_and_parameters);
  ZSTD_DCtx_refPrefix(context, base.data(), base.size());
  std::string out(size, '\0');
  if (ZSTD_decompressDCtx(context, out.data(), out.size(), compressed.data(), compressed.size()) !=
      size)
    return std::nullopt;
  return out;
}

}  // namespace reprise
