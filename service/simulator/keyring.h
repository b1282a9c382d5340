// Seals: Ed25519 signatures, by libsodium, over a save's canonical bytes or a replay's whole file.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "replay/file/replay_file.h"
#include "replay/file/replay_writer.h"
#include "replay/rules/rules.h"

namespace reprise {

// The text of the two key files.
struct KeyFiles {
  std::string secret;
  std::string public_key;
  std::string key_id;
};
KeyFiles generate_key();

// One key that seals, and any number that are trusted, so that keys can rotate.
class Keyring {
 public:
  // Its public half is trusted too.
  Status set_secret(std::string_view key_file);
  Status trust(std::string_view key_file);
  void require_seals() { required_ = true; }

  [[nodiscard]] bool empty() const { return trusted_.empty(); }
  [[nodiscard]] std::vector<std::string> trusted_ids() const;
  [[nodiscard]] bool seals() const { return secret_.has_value(); }

  // Each does nothing without a secret key.
  void seal(Save& canonical) const;
  [[nodiscard]] Signer signer() const;

  // Whether a trusted key sealed it. A seal that does not hold is an error, and so is having none
  // where they are required. An empty keyring judges no seal.
  [[nodiscard]] Result<bool> check(const Rules& rules, const Save& save) const;
  // A replay is sealed if the file is, or else if its first save is.
  [[nodiscard]] Result<bool> check(const Rules& rules, const ReplayFile& file) const;

 private:
  using PublicKey = std::array<unsigned char, 32>;
  using SecretKey = std::array<unsigned char, 64>;

  [[nodiscard]] Seal sign(std::string_view bytes) const;
  [[nodiscard]] Result<bool> check(const Seal& seal, std::string_view bytes) const;

  std::optional<SecretKey> secret_;
  std::string secret_id_;
  std::vector<PublicKey> trusted_;
  bool required_ = false;
};

}  // namespace reprise
