/* libreprise: play a game, or re-run a replay, bit for bit as the server does.
 *
 * Results and errors. A call that can fail returns a reprise_status and takes a buffer, `out`.
 * After REPRISE_OK the buffer holds the result, if there is one. After anything else it holds a
 * message in UTF-8, and nothing has changed, except that a bot or a replay stays at the tick where
 * it failed, unless the status is REPRISE_RULES_FAILED. `out` may be NULL. Running out of memory
 * aborts.
 *
 * Ownership. What a call hands back through a pointer to a pointer, or a _new function returns, is
 * yours to give to the matching _free, which also takes NULL. No call keeps a pointer to your
 * bytes. A library must outlive everything opened from it.
 *
 * Threads. Any number may share a library once its rules and content have been added. Every other
 * object is for one thread at a time. Libraries share nothing but the cipher, and no call reads a
 * clock or a file.
 *
 * Messages. Those named here are in proto/reprise/v1/replay.proto, and a game's own are printed by
 * `reprise schema GAME`. Each comes as protobuf bytes or as proto3 JSON, by its reprise_form.
 * Times are milliseconds since 1970.
 *
 * Versions. Later releases add functions and constants, and change none.
 */
#ifndef REPRISE_REPRISE_H
#define REPRISE_REPRISE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A DLL's exports are listed for its linker, so this header serves it and the static form alike. */
#if defined(__GNUC__) && !defined(_WIN32)
#define REPRISE_API __attribute__((visibility("default")))
#else
#define REPRISE_API
#endif

/* Goes up when functions are added. A library serves every header up to its own version. */
#define REPRISE_ABI_VERSION 2
REPRISE_API uint32_t reprise_abi_version(void);

typedef int32_t reprise_status;
enum {
  REPRISE_OK = 0,
  REPRISE_INVALID = 1,   /* An argument is malformed. */
  REPRISE_NOT_FOUND = 2, /* It needs a game, rules, content or file that is not here. */
  REPRISE_DAMAGED = 3,   /* A replay is cut short, or fails its checksum. */
  REPRISE_REFUSED = 4,   /* The rules do not allow it now. */
  REPRISE_TOO_LARGE = 5,
  REPRISE_RULES_FAILED = 6 /* A script has a fault. It says nothing about the save or command. */
};

typedef int32_t reprise_form;
enum { REPRISE_BYTES = 0, REPRISE_JSON = 1 };

/* Buffers. Use one again and again, and it stops allocating. */

typedef struct reprise_buffer reprise_buffer;
REPRISE_API reprise_buffer* reprise_buffer_new(void);
REPRISE_API void reprise_buffer_free(reprise_buffer* buffer);
/* Followed by a zero byte, and valid until the buffer's next use. */
REPRISE_API const char* reprise_buffer_data(const reprise_buffer* buffer);
REPRISE_API size_t reprise_buffer_size(const reprise_buffer* buffer);
/* Makes room for `size` bytes of your own, for a host that cannot lend its memory. */
REPRISE_API char* reprise_buffer_resize(reprise_buffer* buffer, size_t size);

/* The cipher. A room's dice are drawn by ChaCha20, and its key is committed to by BLAKE2b. This
 * library holds neither, so a room's replay opens only after this call, which serves every library
 * in the program. These are the types of libsodium's crypto_stream_chacha20_xor_ic and
 * crypto_generichash. They run on the thread of whichever call needs them, and may not fail. This
 * came with version 2. */

typedef int (*reprise_chacha20)(unsigned char* out, const unsigned char* in,
                                unsigned long long size, const unsigned char* nonce, uint64_t block,
                                const unsigned char* key);
typedef int (*reprise_blake2b)(unsigned char* out, size_t out_size, const unsigned char* in,
                               unsigned long long size, const unsigned char* key, size_t key_size);
/* NULL takes them back, before their code is unloaded. Use no room's replay that is open after
 * that. */
REPRISE_API void reprise_supply_cipher(reprise_chacha20 chacha20, reprise_blake2b blake2b);

/* A library: the games of this build, and their content packs. */

typedef struct reprise_library reprise_library;
REPRISE_API reprise_status reprise_library_new(reprise_library** library, reprise_buffer* out);
REPRISE_API void reprise_library_free(reprise_library* library);

/* Gives a GameList. */
REPRISE_API reprise_status reprise_library_games(const reprise_library* library, reprise_form form,
                                                 reprise_buffer* out);

typedef struct reprise_file {
  const char* name; /* Within the pack, such as "items.json". */
  const char* data;
  size_t size;
} reprise_file;

/* Adds a pack, which new games then use, and gives its hash. If `game` is empty, the names of the
 * files decide it, as they do for `--content`, and an error begins with it. */
REPRISE_API reprise_status reprise_library_add_content(reprise_library* library, const char* game,
                                                       const reprise_file* files, size_t count,
                                                       reprise_buffer* out);

/* Answers one request of docs/workers.md, by giving `reply` its text with reprise_buffer_resize.
 * With any status but REPRISE_OK, the text says what went wrong. It must return, and not throw or
 * jump out. It runs on the thread of whichever call needs it. Inside it, use only buffers: a call
 * that would change or play anything fails with REPRISE_INVALID, or does nothing. */
typedef reprise_status (*reprise_script)(void* context, const char* request, size_t size,
                                         reprise_buffer* reply);

/* Adds one version of a game whose rules you run, and gives its GameOutline. New games use the
 * newest version. `context` must outlive the library. The game's own messages are JSON text in
 * either form. This came with version 2. */
REPRISE_API reprise_status reprise_library_add_rules(reprise_library* library,
                                                     reprise_script script, void* context,
                                                     reprise_form form, reprise_buffer* out);

/* A game at one moment. It belongs to a play or a replay, and follows it. */

typedef struct reprise_game reprise_game;
REPRISE_API int64_t reprise_game_tick(const reprise_game* game);
/* It changes where a play or a replay moves to newer rules. This came with version 2. */
REPRISE_API uint32_t reprise_game_rules_version(const reprise_game* game);
/* 1 if it goes on while its player is away, as an idle game does. This came with version 2. */
REPRISE_API int32_t reprise_game_always_on(const reprise_game* game);
/* 1 once the game has reached its own ending. It is 0 if a script fails to say, which
 * REPRISE_PART_FINISHED reports. */
REPRISE_API int32_t reprise_game_finished(const reprise_game* game);

typedef int32_t reprise_part;
enum {
  REPRISE_PART_SAVE = 0,       /* The game's Save, which also serves as a claim. */
  REPRISE_PART_ENVELOPE = 1,   /* The same without its state. */
  REPRISE_PART_STATE = 2,      /* The game's State. */
  REPRISE_PART_SCORES = 3,     /* Scores. */
  REPRISE_PART_STATE_HASH = 4, /* The state's hash in hex, in either form. */
  REPRISE_PART_PICTURE = 5,    /* Lines of text, in either form. Empty if the game draws none. */
  REPRISE_PART_FINISHED = 6,   /* `true` or `false`, in either form. From version 2. */
  REPRISE_PART_FIELDS = 7      /* The state path by path, as FieldChanges. From version 2. */
};
REPRISE_API reprise_status reprise_game_read(const reprise_game* game, reprise_part part,
                                             reprise_form form, reprise_buffer* out);

/* Gives one file of the pack that it is played under, for names and maps to draw. Text comes as
 * UTF-8 with line feeds, however it was saved. */
REPRISE_API reprise_status reprise_game_file(const reprise_game* game, const char* name,
                                             reprise_buffer* out);

/* Answers one of the game's questions about no save or about this one. An empty request is one of
 * zeros. */
REPRISE_API reprise_status reprise_game_ask(const reprise_game* game, const char* question,
                                            reprise_form form, const char* request, size_t size,
                                            reprise_buffer* out);

typedef int32_t reprise_listening;
enum {
  REPRISE_HEAR_NOTHING = 0, /* As it begins. */
  REPRISE_HEAR_NOTABLE = 1, /* Rare events, which cost no speed. */
  REPRISE_HEAR_ALL = 2      /* Every event, for which it runs tick by tick. */
};
/* Listening never changes a result. */
REPRISE_API reprise_status reprise_game_listen(reprise_game* game, reprise_listening level,
                                               reprise_buffer* out);
/* Gives an EventLog of those heard since the last call. It keeps the latest 65,536. Those from
 * before a move to other rules count as dropped. */
REPRISE_API reprise_status reprise_game_take_events(reprise_game* game, reprise_form form,
                                                    reprise_buffer* out);

/* A play: a game that takes commands, with the log of them that the server will want. */

typedef struct reprise_play reprise_play;
/* `setup` is the game's Setup, and may be empty. `epoch` is the time of tick 0. */
REPRISE_API reprise_status reprise_play_start(const reprise_library* library, const char* game,
                                              uint64_t seed, int64_t epoch, reprise_form form,
                                              const char* setup, size_t size, reprise_play** play,
                                              reprise_buffer* out);
/* A save is read in either form. */
REPRISE_API reprise_status reprise_play_open(const reprise_library* library, const char* save,
                                             size_t size, reprise_play** play, reprise_buffer* out);
REPRISE_API void reprise_play_free(reprise_play* play);
REPRISE_API reprise_game* reprise_play_game(reprise_play* play);

/* Applies and logs the game's Command on this tick. REPRISE_REFUSED gives the rules' reason. */
REPRISE_API reprise_status reprise_play_send(reprise_play* play, reprise_form form,
                                             const char* command, size_t size, reprise_buffer* out);
/* Sends the command, if any, that the game's own key bindings make of the keys that are `held`, and
 * of those among them that were `pressed` on this tick. A key is a lower-case character. */
REPRISE_API reprise_status reprise_play_press(reprise_play* play, const char* held,
                                              const char* pressed, reprise_buffer* out);
REPRISE_API reprise_status reprise_play_advance(reprise_play* play, int64_t ticks,
                                                reprise_buffer* out);
/* Advances with the game's bot at the controls. */
REPRISE_API reprise_status reprise_play_bot(reprise_play* play, uint64_t seed, int64_t ticks,
                                            reprise_buffer* out);

/* A snapshot is a play of its own. Rolling back to it restores the state, the log and the
 * recording, drops events not yet taken, and leaves the snapshot as it was. */
REPRISE_API reprise_play* reprise_play_snapshot(const reprise_play* play);
REPRISE_API void reprise_play_roll_back(reprise_play* play, const reprise_play* snapshot);

/* Gives the CommandLog since the save that it was opened from or last rebased on. Advancing by two
 * minutes or less at a time is live play, which leaves a mark in the log when it has been quiet. */
REPRISE_API reprise_status reprise_play_log(const reprise_play* play, reprise_form form,
                                            reprise_buffer* out);
REPRISE_API size_t reprise_play_log_count(const reprise_play* play);

/* Says that the server's clock read `server_now` when a steady clock of yours read `local_now`. */
REPRISE_API void reprise_play_set_clock(reprise_play* play, int64_t server_now, int64_t local_now);
/* How many ticks the server's clock allows by `local_now`. If that is many, ask the server to catch
 * up. A game with no clock has none due. */
REPRISE_API int64_t reprise_play_ticks_due(const reprise_play* play, int64_t local_now);

/* Goes on from the server's save, `head`, which answers the first `answered` commands of the log.
 * It applies the later ones again, runs to the tick that it had reached, and gives a Rebased, which
 * lists those now refused. Events are not heard twice. A recording begins again from `head`.
 * If `head` is from before the log began, as after a restore, it stays there and drops them all. */
REPRISE_API reprise_status reprise_play_rebase(reprise_play* play, const char* head, size_t size,
                                               size_t answered, reprise_form form,
                                               reprise_buffer* out);

typedef int32_t reprise_detail;
enum {
  REPRISE_RECORD_NOTHING = 0, /* As it begins. */
  REPRISE_RECORD_SPARSE = 1,
  REPRISE_RECORD_TICKS = 2,
  REPRISE_RECORD_FIELDS = 3
};
/* Begins a recording here. Once it holds about `most_bytes`, its older half is dropped. */
REPRISE_API reprise_status reprise_play_record(reprise_play* play, reprise_detail detail,
                                               size_t most_bytes, reprise_buffer* out);
/* Gives the recording so far as a whole replay file, and goes on recording. */
REPRISE_API reprise_status reprise_play_recording(const reprise_play* play, reprise_buffer* out);

/* A sync: a play that is kept in step with the register, whether or not there is a connection. It
 * decides what to store and send and when. You give it the time, storage and a way to your server.
 * These came with version 2.
 *
 * On each frame, and after each command: call _update, do each task that _next gives until there is
 * none, and show what _report says. Tasks may finish later, but never inside these calls. */

typedef struct reprise_sync reprise_sync;
/* `nonce` is random and new each time, such as a UUID. `record` and `pack` are what was last stored
 * for this player, or empty. Making one is the player's asking to play here. It adds the packs that
 * it fetches to `library`, which no other thread may be using meanwhile. A record, a pack or a
 * reply of more than 128 MiB is taken for a damaged one. */
REPRISE_API reprise_status reprise_sync_new(reprise_library* library, const char* nonce,
                                            const char* record, size_t record_size,
                                            const char* pack, size_t pack_size, reprise_sync** sync,
                                            reprise_buffer* out);
REPRISE_API void reprise_sync_free(reprise_sync* sync);
/* Says, before the first _update, that it only carries on from another sync of this device, as when
 * one window takes over from another. So it plays at once, and takes the game from no device. */
REPRISE_API void reprise_sync_carry_on(reprise_sync* sync);
/* NULL until the news that a game has opened. It is the sync's: do not free it, rebase it or roll
 * it back. In a game that is not always on, press keys and advance it yourself while it is
 * playable. */
REPRISE_API reprise_play* reprise_sync_play(reprise_sync* sync);

/* Gives the time on a steady clock and on the wall clock. An always-on game advances to it. */
REPRISE_API void reprise_sync_update(reprise_sync* sync, int64_t steady_now, int64_t wall_now);
/* As reprise_play_send, but also refuses while the game is not playable. */
REPRISE_API reprise_status reprise_sync_send(reprise_sync* sync, reprise_form form,
                                             const char* command, size_t size, reprise_buffer* out);
/* Has everything stored and sent now, as before closing or when a connection returns. */
REPRISE_API void reprise_sync_flush(reprise_sync* sync);
/* A commit claims only the hash of its state, until there is a mismatch. Unless `whole` is 0, those
 * from now on hold the state itself, so that the register can name the fields that differ. */
REPRISE_API void reprise_sync_claim_whole(reprise_sync* sync, int32_t whole);
/* Gives a SyncReport. Each piece of news is given once. */
REPRISE_API reprise_status reprise_sync_report(reprise_sync* sync, reprise_form form,
                                               reprise_buffer* out);

typedef int32_t reprise_task;
enum {
  REPRISE_TASK_NONE = 0,
  /* Replace what is stored, all or nothing, and then call reprise_sync_stored. */
  REPRISE_TASK_STORE_RECORD = 1,
  REPRISE_TASK_STORE_PACK = 2,
  /* Have your server make this call of register.proto with the request, to which it adds the
   * player. Then call reprise_sync_answered or, after a deadline at the latest, _failed. */
  REPRISE_TASK_CATCH_UP = 3,
  REPRISE_TASK_COMMIT_SAVE = 4,
  REPRISE_TASK_GET_CONTENT = 5,
  /* Fetch the script that this JSON names by `game`, `rulesVersion` and `bundleHash`, and give it
   * to reprise_library_add_rules. Then call reprise_sync_answered with no reply, or _failed. If it
   * is not to be had, the trouble is REPRISE_CALL_REFUSED. */
  REPRISE_TASK_LOAD_RULES = 6
};
/* Puts the task's bytes in `out`, which may not be NULL. */
REPRISE_API reprise_task reprise_sync_next(reprise_sync* sync, reprise_buffer* out);

typedef int32_t reprise_storing;
enum {
  REPRISE_STORE_DONE = 0,
  REPRISE_STORE_FAILED = 1, /* It plays on, and reports what closing would lose. */
  REPRISE_STORE_TAKEN = 2   /* A newer sync has read this record, so nothing was written. */
};
REPRISE_API void reprise_sync_stored(reprise_sync* sync, reprise_storing outcome);

/* `reply` is the protobuf bytes of the register's response. */
REPRISE_API void reprise_sync_answered(reprise_sync* sync, const char* reply, size_t size);

typedef int32_t reprise_trouble;
enum {
  REPRISE_CALL_UNANSWERED = 0, /* Or any failure but these. It is tried again. */
  REPRISE_CALL_SIGNED_OUT = 1, /* It stops, and the record keeps what is unsent. */
  REPRISE_CALL_REFUSED = 2     /* The register said INVALID_ARGUMENT, NOT_FOUND or OUT_OF_RANGE. */
};
REPRISE_API void reprise_sync_failed(reprise_sync* sync, reprise_trouble trouble,
                                     const char* message);

/* A replay, with a place in it. A damaged one opens as far as it is sound. */

typedef struct reprise_replay reprise_replay;
REPRISE_API reprise_status reprise_replay_open(const reprise_library* library, const char* file,
                                               size_t size, reprise_replay** replay,
                                               reprise_buffer* out);
REPRISE_API void reprise_replay_free(reprise_replay* replay);
REPRISE_API reprise_game* reprise_replay_game(reprise_replay* replay);

/* Gives a ReplayOutline, without running anything. */
REPRISE_API reprise_status reprise_replay_outline(const reprise_replay* replay, reprise_form form,
                                                  reprise_buffer* out);
/* Runs all of it, compares every hash, and gives a ReplayCheck. Seals are not examined. */
REPRISE_API reprise_status reprise_replay_check(const reprise_replay* replay, reprise_form form,
                                                reprise_buffer* out);
/* Gives a ReplayDiff. */
REPRISE_API reprise_status reprise_replay_diff(const reprise_replay* left,
                                               const reprise_replay* right, reprise_form form,
                                               reprise_buffer* out);
/* Gives Moments: the commands from tick `from` to tick `to`, at most 65,536. */
REPRISE_API reprise_status reprise_replay_commands(const reprise_replay* replay, int64_t from,
                                                   int64_t to, reprise_form form,
                                                   reprise_buffer* out);

/* Jumps to a tick, after its commands, from the keyframe before it. No events are heard. */
REPRISE_API reprise_status reprise_replay_seek(reprise_replay* replay, int64_t tick,
                                               reprise_buffer* out);
/* Plays on, as far as the last tick at most. It opens before the first tick's commands, which an
 * advance of 0 applies. */
REPRISE_API reprise_status reprise_replay_advance(reprise_replay* replay, int64_t ticks,
                                                  reprise_buffer* out);

/* In a room many commands may share a tick, and hours may pass between two. These move through a
 * replay by its commands, and show it as one seat saw it. They came with version 2. */

/* Plays on to the next command and applies it, unless the game's deadline or the last tick comes
 * first. A deadline is a step of its own, before its tick's commands. Gives a ReplayStep. */
REPRISE_API reprise_status reprise_replay_step(reprise_replay* replay, reprise_form form,
                                               reprise_buffer* out);
/* As reprise_replay_seek, but after only the first `commands` of that tick. */
REPRISE_API reprise_status reprise_replay_seek_within(reprise_replay* replay, int64_t tick,
                                                      size_t commands, reprise_buffer* out);

typedef int32_t reprise_seat_part;
enum {
  REPRISE_SEAT_VIEW = 0,   /* The game's View. */
  REPRISE_SEAT_TOLD = 1,   /* An EventLog of what the last move told it, if that was a step. */
  REPRISE_SEAT_PICTURE = 2 /* Those two as text, in either form. Empty if the game draws none. */
};
/* Seat 0 is a spectator. It is REPRISE_REFUSED if the game has none, or if the seat is empty and
 * was so before the last step. A view or a picture is REPRISE_NOT_FOUND if the game has no view. */
REPRISE_API reprise_status reprise_replay_read_seat(const reprise_replay* replay, uint32_t seat,
                                                    reprise_seat_part part, reprise_form form,
                                                    reprise_buffer* out);

#ifdef __cplusplus
}
#endif

#endif
