#include "cli/io/plugins.h"

#include <dlfcn.h>

#include <filesystem>

#include "sim/kernel/game/plugin.h"

namespace reprise::cli {
namespace {

Result<const GameTable*> load_table(const std::string& path) {
  std::error_code error;
  // Given a bare name, dlopen would search the system's folders instead.
  const std::filesystem::path file = std::filesystem::canonical(path, error);
  if (error) return fail_with(ErrorCode::kUnavailable, "cannot read it: ", error.message());
  void* handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) return fail("it does not load as a plug-in: ", printable(dlerror()));
  const auto entry = reinterpret_cast<const Plugin* (*)()>(dlsym(handle, kPluginSymbol));
  if (entry == nullptr) {
    return fail("it is a library, but not a plug-in; reprise_add_game() names that NAME-plugin.so");
  }
  const Plugin& plugin = *entry();
  if (plugin.interface_version != kPluginInterface) {
    return fail("it was built for version ", plugin.interface_version,
                " of the plug-in interface, and this program has version ", kPluginInterface,
                "; build it against this release of Reprise");
  }
  if (plugin.table_size != sizeof(GameTable) || plugin.type_size != sizeof(Type))
    return fail("its tables are not laid out as this program's are; build it for this platform");
  return plugin.table;
}

// A name goes into paths, packages and messages.
Status check_game_name(std::string_view name) {
  if (is_game_name(name)) return {};
  return fail("its game is called ", quote(name), "; ", kGameNameRule);
}

}  // namespace

bool is_game_name(std::string_view name) {
  const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
  return !name.empty() && name.size() <= 40 && is_letter(name.front()) && name != "replay" &&
         std::ranges::all_of(name, [&](char c) {
           return is_letter(c) || (c >= '0' && c <= '9') || c == '-' || c == '_';
         });
}

Status add_plugin(Library& library, const std::string& path) {
  const auto add = [&]() -> Status {
    REPRISE_LET(const GameTable* table, load_table(path));
    REPRISE_TRY(check_game_name(table->info.name));
    return library.add_game(*table);
  };
  return at(add(), printable(path));
}

}  // namespace reprise::cli
