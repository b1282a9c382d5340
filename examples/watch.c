/* Runs a replay again through libreprise, and prints its events, its last picture and its check.
 *
 *   cc watch.c -lreprise -o watch && ./watch bout.replay
 */
#include <reprise/reprise.h>
#include <stdio.h>
#include <stdlib.h>

static reprise_buffer* out;

static const char* must(reprise_status status) {
  if (status == REPRISE_OK) return reprise_buffer_data(out);
  fprintf(stderr, "%s\n", reprise_buffer_data(out));
  exit(2);
}

static reprise_buffer* read_file(const char* path) {
  FILE* file = fopen(path, "rb");
  const long size = file != NULL && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  reprise_buffer* bytes = reprise_buffer_new();
  if (size < 0 || fseek(file, 0, SEEK_SET) != 0 ||
      fread(reprise_buffer_resize(bytes, size), 1, size, file) != (size_t)size) {
    perror(path);
    exit(2);
  }
  fclose(file);
  return bytes;
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fputs("usage: watch REPLAY\n", stderr);
    return 2;
  }
  out = reprise_buffer_new();
  reprise_library* library = NULL;
  must(reprise_library_new(&library, out));

  reprise_buffer* file = read_file(argv[1]);
  reprise_replay* replay = NULL;
  must(reprise_replay_open(library, reprise_buffer_data(file), reprise_buffer_size(file), &replay,
                           out));
  reprise_buffer_free(file);

  /* A client would advance one tick for each frame, and draw. */
  reprise_game* game = reprise_replay_game(replay);
  must(reprise_game_listen(game, REPRISE_HEAR_ALL, out));
  must(reprise_replay_advance(replay, INT64_MAX, out));
  puts(must(reprise_game_take_events(game, REPRISE_JSON, out)));
  puts(must(reprise_game_read(game, REPRISE_PART_PICTURE, REPRISE_JSON, out)));
  puts(must(reprise_replay_check(replay, REPRISE_JSON, out)));

  reprise_replay_free(replay);
  reprise_library_free(library);
  reprise_buffer_free(out);
  return 0;
}
