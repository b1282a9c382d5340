"""A server takes new plug-ins with no restart."""

import hashlib
import json
import signal
from concurrent.futures import ThreadPoolExecutor

import grpc

from serving import TOP, ServerTest

FARM = (TOP / "tests/support/farm.js").read_text()


def farm(season):
    return FARM.replace("SEASON = 1;", f"SEASON = {season};")


class Rollout(ServerTest):
    def setUp(self):
        super().setUp()
        self.plugins = self.folder / "plugins"
        self.plugins.mkdir()
        (self.plugins / "farm-1.js").write_text(farm(1))
        (self.plugins / "notes.txt").write_text("not a plug-in")

    def told(self, server, event):
        return [line["detail"] for line in server.events() if line.get("event") == event]

    def hup(self, server, event, count):
        server.process.send_signal(signal.SIGHUP)
        self.wait_for(lambda: len(self.told(server, event)) >= count)
        return self.told(server, event)[-1]

    def test_a_season_is_dropped_in_activated_and_the_old_one_retired(self):
        server = self.serve("--plugin", "plugins")

        def register(*words, code=0):
            return self.reprise("register", *words, "--server", server.address, code=code)

        server.call("CreatePlayer", player="ada", game="farm")
        (self.plugins / "farm-2.js").write_text(farm(2))
        self.wait_for(lambda: self.told(server, "plugin-loaded"))
        newcomer = server.call("CreatePlayer", player="bo", game="farm")
        self.assertEqual(newcomer.head.rules_version, 1)
        self.assertIn("tried 2 players: all can move", register("activate", "farm", "--dry-run"))
        self.assertIn("farm rules 2: 0 players; not activated", register("players"))
        # Or ada would be owed the ticks from her joining until now, under the old rules.
        register("activate", "farm", "--fix")
        self.assertIn("0 players moved; 2 played too lately", register("move", "farm"))
        self.assertIn("2 players moved", register("move", "farm", "--idle-for", "0s"))
        counts = json.loads(register("players", "farm", "--count", "--json"))["rules"]
        states = [rules["state"] for rules in counts]
        self.assertEqual(states, ["RULES_STATE_RETIRED", "RULES_STATE_IN_FORCE"])
        self.assertEqual(server.stop(), 0)

        (self.plugins / "farm-1.js").rename(self.folder / "farm-1.js")
        server = self.serve("--plugin", "plugins")
        head = server.call("CatchUp", player="ada", device="phone").head
        expected = hashlib.blake2b(farm(2).encode(), digest_size=32).hexdigest()
        self.assertEqual(head.bundle_hash, expected)
        self.assertIn(expected, self.reprise("games", "--server", server.address))
        self.assertIn("moved", register("history", "ada"))
        audit = ["audit", "--store", "sqlite:reprise.db", "--plugin", "plugins"]
        self.assertIn("version 1 of the rules of farm", self.reprise(*audit, code=2))
        self.assertIn("2 accepted", self.reprise(*audit, "--plugin", "farm-1.js"))

        (self.plugins / "farm-1.js").write_text(farm(1) + "// mended")
        self.assertIn("raise rulesVersion", self.hup(server, "plugin-refused", 1))
        self.assertIn("raise rulesVersion", self.reprise(*audit, code=2))

    def test_an_activation_tells_of_a_refused_file_and_of_changing_nothing(self):
        (self.plugins / "farm.test.js").write_text('import "./farm.ts";')
        server = self.serve("--plugin", "plugins")

        def activate(*words, code=0):
            return self.reprise(
                "register", "activate", *words, "--server", server.address, code=code
            )

        pack = server.call("CreatePlayer", player="ada", game="farm").head.content_hash
        self.assertIn("changes neither the pack nor the rules", activate("farm"))
        file = self.plugins / "farm-2.js"
        file.write_text(farm(2))
        bundle = hashlib.blake2b(farm(2).encode(), digest_size=32).hexdigest()
        self.assertIn(f"under rules 2, bundle {bundle}", activate("farm", "--dry-run"))
        file.write_text(farm(2) + "// mended")
        self.assertRegex(activate("farm", "--dry-run", code=2), "farm-2.js: .*raise rulesVersion")
        self.assertIn("under rules 1", activate("farm", pack))
        file.write_text('import "./farm.ts";')
        refusal = self.refusal(server, "ActivateContent", "FAILED_PRECONDITION", game="farm")
        self.assertIn("farm-2.js", refusal)
        self.assertNotIn("base64", refusal)
        activate("mossvale")
        file.unlink()
        self.assertIn("under rules 2", activate("farm"))

    def test_a_head_is_written_privately_with_no_rules_at_hand(self):
        server = self.serve("--plugin", "plugins")
        for name in "ada.save", "bo.json":
            self.reprise("register", "create", name, "farm", "-o", name, "--server", server.address)
            self.assertEqual((self.folder / name).stat().st_mode & 0o777, 0o600)
            self.assertIn("trees", self.reprise("show", name, "--plugin", "plugins"))

    def test_an_older_server_is_asked_nothing_that_it_might_misread(self):
        called = []

        class Older(grpc.GenericRpcHandler):
            def service(self, call):
                if call.method.startswith("/grpc.health"):
                    return None
                called.append(call.method)
                return grpc.unary_unary_rpc_method_handler(lambda request, context: b"")

        older = grpc.server(ThreadPoolExecutor(1), [Older()])
        address = f"127.0.0.1:{older.add_insecure_port('127.0.0.1:0')}"
        older.start()
        self.addCleanup(older.stop, None)
        told = self.reprise(
            "register", "activate", "mossvale", "--dry-run", "--server", address, code=2
        )
        self.assertIn("upgrade the server", told)
        self.assertEqual(called, ["/reprise.v1.Simulator/ListGames"])

    def test_a_named_file_may_be_replaced_and_a_bad_one_harms_nothing(self):
        file = self.plugins / "farm-1.js"
        self.reprise("content", "export", "farm", "pack", "--plugin", file)
        (self.folder / "pack/farm.json").write_text('{"season": 0}')
        server = self.serve("--plugin", file, "--content", "pack")
        pack = server.call("CreatePlayer", player="ada", game="farm").head.content_hash

        file.write_text(farm(2)[:900])
        self.assertIn("farm-1.js", self.hup(server, "plugin-refused", 1))
        file.write_text(farm(1) + "// mended")
        self.assertIn("raise rulesVersion", self.hup(server, "plugin-refused", 2))
        file.write_text(farm(2))
        self.assertIn("version 2 of the rules of farm", self.hup(server, "plugin-loaded", 1))

        games = json.loads(self.reprise("games", "--json", "--server", server.address))["games"]
        farms = [game for game in games if game["name"] == "farm"]
        self.assertEqual([game["contentHashes"][-1] for game in farms], [pack, pack])
        self.assertEqual(server.call("CatchUp", player="ada", device="a").head.rules_version, 1)
