"""The C library as it is built for macOS. Nothing here can run it."""
from support import BUILD, DECLARED, PlatformTest


class MacOS(PlatformTest):
    def defined_in(self, name):
        symbols = self.execute("llvm-nm-19", "-jgU", BUILD / "macos" / name).split()
        return {symbol.removeprefix("_") for symbol in symbols}

    def test_the_library_exports_the_header(self):
        # These are the linker's own, and `new` and `delete` from the runtime that Zig links in.
        others = "__dso_handle", "_mh_dylib_header", "_Zn", "_Zd"
        exports = {
            name for name in self.defined_in("libreprise.dylib") if not name.startswith(others)
        }
        self.assertEqual(exports, DECLARED)

    def test_the_static_library_has_it_too(self):
        self.assertLess(DECLARED, self.defined_in("libreprise-static.a"))
