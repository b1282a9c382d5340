// The cryptography of rooms. The engine links none, so that a client with no rooms needs none.
#pragma once

#include <string>
#include <string_view>

#include "replay/rules/room.h"
#include "sim/kernel/base/result.h"
#include "sim/kernel/math/secret_dice.h"

namespace reprise {

// libsodium's crypto_generichash. It is given no key.
using Blake2b = int (*)(unsigned char* out, size_t out_size, const unsigned char* in,
                        unsigned long long size, const unsigned char* key, size_t key_size);

// A program calls this before it opens any room.
void supply_cipher(ChaCha20 chacha20, Blake2b blake2b);

Result<std::string> commitment_to(std::string_view key, std::string_view salt);
// Only after this may the key be used.
Status check_commitment(const RoomTerms& terms);

// It views the key. An empty one gives the null secret.
Secret secret_of(std::string_view key);
// Whether this thread has drawn from the null secret since it last asked.
bool take_null_secret_drawn();

// For rules that take a seed: the first two draws of the stream "seed/", cut to so many bits.
uint64_t seed_of(std::string_view key, uint32_t bits);

}  // namespace reprise
