/* Checks replays through the C interface, and prints each one's path and last hash. The cipher is
 * Libgcrypt's, which Debian has for Windows. */
#include <gcrypt.h>
#include <reprise/reprise.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "%s\n", what);
  exit(1);
}

static int chacha20(unsigned char* out, const unsigned char* in, unsigned long long size,
                    const unsigned char* nonce, uint64_t block, const unsigned char* key) {
  unsigned char start[16];
  for (int i = 0; i < 8; ++i) start[i] = (unsigned char)(block >> (8 * i));
  memcpy(start + 8, nonce, 8);
  gcry_cipher_hd_t cipher = NULL;
  require(!gcry_cipher_open(&cipher, GCRY_CIPHER_CHACHA20, GCRY_CIPHER_MODE_STREAM, 0) &&
              !gcry_cipher_setkey(cipher, key, 32) &&
              !gcry_cipher_setiv(cipher, start, sizeof start) &&
              !gcry_cipher_encrypt(cipher, out, size, in, size),
          "ChaCha20 failed");
  gcry_cipher_close(cipher);
  return 0;
}

static int blake2b(unsigned char* out, size_t out_size, const unsigned char* in,
                   unsigned long long size, const unsigned char* key, size_t key_size) {
  (void)key;
  require(out_size == 32 && key_size == 0, "only BLAKE2b-256 with no key is here");
  gcry_md_hash_buffer(GCRY_MD_BLAKE2B_256, out, in, size);
  return 0;
}

static void check(const reprise_library* library, const char* path, reprise_buffer* out) {
  static char bytes[1 << 22];
  FILE* file = fopen(path, "rb");
  require(file != NULL, "a replay cannot be opened");
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);

  reprise_replay* replay = NULL;
  const int ran = reprise_replay_open(library, bytes, size, &replay, out) == REPRISE_OK &&
                  reprise_replay_check(replay, REPRISE_JSON, out) == REPRISE_OK;
  const char* said = reprise_buffer_data(out);
  require(ran && strstr(said, "\"divergence\"") == NULL, said);
  const char key[] = "\"stateHash\":\"";
  printf("%s: %.16s\n", path, strstr(said, key) + strlen(key));
  reprise_replay_free(replay);
}

int main(int argc, char** argv) {
  gcry_check_version(NULL);
  reprise_supply_cipher(chacha20, blake2b);
  reprise_buffer* out = reprise_buffer_new();
  reprise_library* library = NULL;
  require(reprise_library_new(&library, out) == REPRISE_OK, "there is no library");
  for (int i = 1; i < argc; ++i) check(library, argv[i], out);
  reprise_library_free(library);
  reprise_buffer_free(out);
  return 0;
}
