#include "replay/rules/cipher.h"

#include <atomic>
#include <utility>

namespace reprise {
namespace {

std::atomic<ChaCha20> supplied_chacha20 = nullptr;
std::atomic<Blake2b> supplied_blake2b = nullptr;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

// The null secret has no key through which to say that it was drawn from.
thread_local bool null_secret_drawn = false;

// Rules cannot be stopped, so they go on with zeros until their call ends.
int no_cipher(unsigned char* /*out*/, const unsigned char* /*in*/, unsigned long long /*size*/,
              const unsigned char* /*nonce*/, uint64_t /*block*/, const unsigned char* /*key*/) {
  null_secret_drawn = true;
  return 0;
}

}  // namespace

void supply_cipher(ChaCha20 chacha20, Blake2b blake2b) {
  supplied_chacha20 = chacha20;
  supplied_blake2b = blake2b;
}

Result<std::string> commitment_to(std::string_view key, std::string_view salt) {
  const Blake2b blake2b = supplied_blake2b;
  if (blake2b == nullptr || supplied_chacha20 == nullptr) {
    return fail_with(ErrorCode::kNotFound,
                     "a room needs ChaCha20 and BLAKE2b; give them with reprise_supply_cipher");
  }
  if (key.size() != kSecretKeySize || salt.size() != kSecretKeySize)
    return fail("its key and its salt must each be ", kSecretKeySize, " bytes");
  const std::string both = cat(salt, key);
  std::array<unsigned char, 32> digest{};
  blake2b(digest.data(), digest.size(), bytes_of(both), both.size(), nullptr, 0);
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (const unsigned char byte : digest) hex += {kDigits[byte / 16], kDigits[byte % 16]};
  return hex;
}

Status check_commitment(const RoomTerms& terms) {
  REPRISE_LET(const std::string due, at(commitment_to(terms.key.data, terms.salt.data), "room"));
  if (due != terms.commitment) return fail("room: its key is not the one that was committed to");
  return {};
}

Secret secret_of(std::string_view key) {
  return key.empty() ? Secret{nullptr, no_cipher} : Secret{bytes_of(key), supplied_chacha20};
}

bool take_null_secret_drawn() { return std::exchange(null_secret_drawn, false); }

uint64_t seed_of(std::string_view key, uint32_t bits) {
  return SecretDice({secret_of(key), stream_name("seed")}).draw64() >> (64 - bits);
}

}  // namespace reprise
