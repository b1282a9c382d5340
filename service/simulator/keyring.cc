#include "service/simulator/keyring.h"

#include <sodium.h>

#include <algorithm>

#include "service/rpc/crypto.h"
#include "sim/kernel/base/encoding.h"
#include "sim/kernel/schema/codec.h"

namespace reprise {
namespace {

using Key = std::array<unsigned char, 32>;
static_assert(sizeof(Key) == crypto_sign_PUBLICKEYBYTES);
static_assert(sizeof(Key) == crypto_sign_SEEDBYTES);

constexpr std::string_view kSecretLabel = "reprise-secret-key ";
constexpr std::string_view kPublicLabel = "reprise-public-key ";

std::string hex(std::span<const unsigned char> bytes) {
  std::string text(bytes.size() * 2, '\0');
  sodium_bin2hex(text.data(), text.size() + 1, bytes.data(), bytes.size());
  return text;
}

std::string id_of(const Key& public_key) { return hex(std::span(public_key).first(8)); }

// The error never repeats the file, which may be a secret.
Result<Key> read_key(std::string_view file, std::string_view label) {
  start_sodium();
  const std::string text = normalise_text(file);
  const std::string_view line = trim(text);
  const std::string_view digits = line.substr(std::min(label.size(), line.size()));
  Key key{};
  size_t size = 0;
  if (line.starts_with(label) &&
      sodium_hex2bin(key.data(), key.size(), digits.data(), digits.size(), nullptr, &size,
                     nullptr) == 0 &&
      size == key.size()) {
    return key;
  }
  return fail("it is not a ", label == kSecretLabel ? "secret" : "public",
              " key from `reprise keygen`");
}

}  // namespace

KeyFiles generate_key() {
  start_sodium();
  Key seed{};
  Key public_key{};
  std::array<unsigned char, crypto_sign_SECRETKEYBYTES> secret{};
  randombytes_buf(seed.data(), seed.size());
  crypto_sign_seed_keypair(public_key.data(), secret.data(), seed.data());
  return {cat(kSecretLabel, hex(seed), '\n'), cat(kPublicLabel, hex(public_key), '\n'),
          id_of(public_key)};
}

Status Keyring::set_secret(std::string_view key_file) {
  REPRISE_LET(const Key seed, read_key(key_file, kSecretLabel));
  crypto_sign_seed_keypair(trusted_.emplace_back().data(), secret_.emplace().data(), seed.data());
  secret_id_ = id_of(trusted_.back());
  return {};
}

std::vector<std::string> Keyring::trusted_ids() const {
  std::vector<std::string> ids(trusted_.size());
  std::ranges::transform(trusted_, ids.begin(), id_of);
  return ids;
}

Status Keyring::trust(std::string_view key_file) {
  REPRISE_LET(const Key key, read_key(key_file, kPublicLabel));
  trusted_.push_back(key);
  return {};
}

Seal Keyring::sign(std::string_view bytes) const {
  std::array<unsigned char, crypto_sign_BYTES> signature{};
  crypto_sign_detached(signature.data(), nullptr, unsigned_data(bytes), bytes.size(),
                       secret_->data());
  return {secret_id_, {std::string(signature.begin(), signature.end())}};
}

void Keyring::seal(Save& canonical) const {
  canonical.seal.reset();
  if (secret_) canonical.seal = sign(encode(canonical));
}

Signer Keyring::signer() const {
  if (!secret_) return {};
  return [this](std::string_view bytes) { return sign(bytes); };
}

Result<bool> Keyring::check(const Seal& seal, std::string_view bytes) const {
  const auto key = std::ranges::find(trusted_, seal.key_id, id_of);
  if (key == trusted_.end())
    return fail_with(ErrorCode::kUnproven, "it is sealed by the key ", quote(seal.key_id),
                     ", which is not trusted here");
  const std::string& signature = seal.signature.data;
  if (signature.size() != crypto_sign_BYTES ||
      crypto_sign_verify_detached(unsigned_data(signature), unsigned_data(bytes), bytes.size(),
                                  key->data()) != 0) {
    return fail_with(ErrorCode::kUnproven,
                     "its seal does not hold: it has been changed since it was sealed");
  }
  return true;
}

Result<bool> Keyring::check(const Rules& rules, const Save& save) const {
  if (!save.seal && required_)
    return fail_with(ErrorCode::kUnproven, "it has no seal, and seals are required");
  if (!save.seal || empty()) return false;
  Save bare = save;
  bare.seal.reset();
  const std::string bytes = encode(bare);
  Result<bool> holds = check(*save.seal, bytes);
  if (holds) return holds;
  // Another library may have written the state again, in another order.
  const Result<std::string> canonical = canonicalise(rules.save_type(), bytes);
  return canonical && *canonical != bytes ? check(*save.seal, *canonical) : holds;
}

Result<bool> Keyring::check(const Rules& rules, const ReplayFile& file) const {
  if (!file.seal() || empty()) return check(rules, file.header().start);
  // Ed25519 takes its message whole.
  std::string scratch;
  REPRISE_LET(const std::string_view bytes, file.sealed_bytes(scratch));
  return check(*file.seal(), bytes);
}

}  // namespace reprise
