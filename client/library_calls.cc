// The C interface: buffers and libraries.
#include "client/handles.h"
#include "replay/rules/cipher.h"
#include "sim/games/builtin.h"

using namespace reprise;
using namespace reprise::abi;

namespace {

Result<GameOutline> outline_of(const Library& library, const Rules& rules) {
  const GameInfo& info = rules.info();
  GameOutline game{info.name, info.summary, info.rules_version, info.ticks_per_second, info.keys};
  REPRISE_LET(const std::vector<PackRef> packs, library.packs_of(rules));
  for (const PackRef& pack : packs) game.content_hashes.push_back(pack->hash);
  return game;
}

Result<PackRef> add_content(Library& games, std::string_view game,
                            const std::vector<ContentFile>& files) {
  if (!game.empty()) return games.add_content(game, files);
  const Result<const Rules*> guessed = games.guess_game(files);
  if (!guessed) return fail_with(ErrorCode::kNotFound, guessed.error().message);
  game = (*guessed)->info().name;
  return at(games.add_content(game, files), game);
}

}  // namespace

uint32_t reprise_abi_version() { return REPRISE_ABI_VERSION; }

reprise_buffer* reprise_buffer_new() { return new reprise_buffer; }
void reprise_buffer_free(reprise_buffer* buffer) { delete buffer; }
const char* reprise_buffer_data(const reprise_buffer* buffer) { return buffer->bytes.c_str(); }
size_t reprise_buffer_size(const reprise_buffer* buffer) { return buffer->bytes.size(); }

char* reprise_buffer_resize(reprise_buffer* buffer, size_t size) {
  buffer->bytes.resize(size);
  return buffer->bytes.data();
}

void reprise_supply_cipher(reprise_chacha20 chacha20, reprise_blake2b blake2b) {
  supply_cipher(chacha20, blake2b);
}

reprise_status reprise_library_new(reprise_library** library, reprise_buffer* out) {
  const auto make = [&]() -> Status {
    auto made = std::make_unique<reprise_library>();
    REPRISE_TRY(made->games.add_games(builtin_games(), builtin_older_rules()));
    *library = made.release();
    return {};
  };
  return answer(make(), out);
}

void reprise_library_free(reprise_library* library) {
  if (is_inside_script()) return;
  delete library;
}

reprise_status reprise_library_games(const reprise_library* library, reprise_form form,
                                     reprise_buffer* out) {
  GameList list;
  for (const Rules* rules : library->games.games()) {
    Result<GameOutline> game = outline_of(library->games, *rules);
    if (!game) return report(game, form, out);
    list.games.push_back(std::move(*game));
  }
  return report<GameList>(list, form, out);
}

reprise_status reprise_library_add_content(reprise_library* library, const char* game,
                                           const reprise_file* files, size_t count,
                                           reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  const auto add = [&]() -> Result<std::string> {
    std::vector<ContentFile> copies;
    for (const reprise_file& file : std::span(files, count)) {
      copies.push_back(
          {std::string(text_at(file.name)), {std::string(bytes_at(file.data, file.size))}});
    }
    REPRISE_LET(const PackRef pack, add_content(library->games, text_at(game), copies));
    return pack->hash;
  };
  return answer(add(), out);
}

reprise_status reprise_library_add_rules(reprise_library* library, reprise_script script,
                                         void* context, reprise_form form, reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  const auto add = [&]() -> Result<GameOutline> {
    // A bad form must be found before anything has changed.
    REPRISE_TRY(from_form(kTypeOf<GameOutline>, "", form));
    if (script == nullptr) return fail("script: it is NULL");
    REPRISE_LET(auto backend, script_backend(host_script(script, context), ""));
    REPRISE_TRY(library->games.add_game(std::move(backend)));
    return outline_of(library->games, *library->games.games().back());
  };
  return report(add(), form, out);
}
