#include "cli/io/plugins.h"

#include <dlfcn.h>

#include <cstring>
#include <filesystem>

#include "cli/io/files.h"
#include "sim/kernel/game/plugin.h"

namespace reprise::cli {
namespace {

Result<GameTable> load_table(const std::string& path) {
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
  if (plugin.table_size < kFirstTableSize || plugin.type_size != sizeof(Type))
    return fail("its tables are not laid out as this program's are; build it for this platform");
  if (plugin.table_size > sizeof(GameTable))
    return fail("it was built against a later release of Reprise; build it against this one");
  // An earlier release's table is shorter, and has none of the functions added since.
  GameTable table;
  std::memcpy(&table, plugin.table, plugin.table_size);
  return table;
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

bool is_script(std::string_view path) { return path.ends_with(".js") || path.ends_with(".mjs"); }

Status add_plugin(Library& library, NodePool& workers, const std::string& path) {
  std::string bundle;
  if (is_script(path)) {
    REPRISE_LET(bundle, read_file(path));
  }
  const auto add = [&]() -> Status {
    if (path.ends_with(".ts"))
      return fail("it is source; `npx reprise-build` makes the .js file to load");
    REPRISE_LET(std::unique_ptr<RulesBackend> rules, is_script(path)
                                                         ? workers.load(std::move(bundle))
                                                         : load_table(path).map(native_backend));
    REPRISE_TRY(check_game_name(rules->description().info.name));
    return library.add_game(std::move(rules));
  };
  return at(add(), printable(path));
}

}  // namespace reprise::cli
