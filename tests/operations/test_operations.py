"""The real server as an operator meets it: killed, out of disk, behind TLS, watched and stopped.

REPRISE_KILLS is how many times the server is killed.
"""

import os
import random
import re
import shutil
import signal
import subprocess
import threading
import time
import urllib.request
import uuid

import grpc
from serving import NOT_SERVING, SERVING, Server, ServerTest, api, commit, simulator

TOKEN = "a-token-that-must-stay-out-of-logs"


class Operations(ServerTest):
    def test_no_acknowledged_write_is_lost_to_kill_9(self):
        players = [f"player-{i}" for i in range(8)]
        for player in players:
            self.reprise("register", "create", player, "idle", "--store", "sqlite:reprise.db")
        counters = dict.fromkeys(players, 0)
        # The request that each writer has not had answered. It is sent again to the next server.
        pending = {player: str(uuid.uuid4()) for player in players}
        faults = []
        # Half catch up, each in a write of their own. The others' commits are written together.
        heads = {}

        def send(server, player):
            if player in players[:4]:
                return server.call("CatchUp", player=player, device="d", request_id=pending[player])
            if player not in heads:
                heads[player] = server.call("GetSave", player=player).head
            reply = server.call("CommitSave", **commit(player, heads[player], pending[player]))
            if reply.outcome != api.COMMIT_OUTCOME_COMMITTED:
                faults.append((player, reply.outcome, reply.verdict))
            heads[player] = reply.head
            return reply

        def write(server, player, answered):
            try:
                while True:
                    reply = send(server, player)
                    if reply.head.counter != counters[player] + 1:
                        faults.append((player, counters[player], reply.head.counter))
                    counters[player] = reply.head.counter
                    pending[player] = str(uuid.uuid4())
                    answered.set()
            except grpc.RpcError:
                answered.set()

        dice = random.Random(1)
        kills = int(os.environ.get("REPRISE_KILLS", "200"))
        for _ in range(kills):
            server = Server(self.folder)
            for player in players:
                self.assertGreaterEqual(
                    server.call("GetSave", player=player).head.counter, counters[player]
                )
            halves = threading.Event(), threading.Event()
            writers = [
                threading.Thread(target=write, args=(server, player, halves[place // 4]))
                for place, player in enumerate(players)
            ]
            for writer in writers:
                writer.start()
            for answered in halves:
                answered.wait()
            time.sleep(dice.uniform(0, 0.01))
            server.stop(signal.SIGKILL)
            for writer in writers:
                writer.join()
            server.channel.close()
        self.assertEqual(faults, [])
        for half in players[:4], players[4:]:
            self.assertGreaterEqual(sum(counters[player] for player in half), kills)
        self.assertIn("8 accepted", self.reprise("audit", "--store", "sqlite:reprise.db"))

    def test_a_disk_that_takes_no_more_gives_clean_errors_and_recovers(self):
        server = self.serve("--log-level", "off")
        server.call("CreatePlayer", player="ada", game="idle")
        server.set_disk_full(True)
        night = dict(player="ada", device="d", request_id="night")
        self.assertIn("the store failed", self.refusal(server, "CatchUp", "UNAVAILABLE", **night))
        self.wait_for(lambda: server.health() == NOT_SERVING)

        server.set_disk_full(False)
        self.wait_for(lambda: server.health() == SERVING)
        self.assertEqual(
            server.call("CatchUp", player="ada", device="d", request_id="night").head.counter,
            1,
        )
        self.assertIn("1 accepted", self.reprise("audit", "--store", "sqlite:reprise.db"))

    def test_the_main_calls_through_a_server_with_a_backup_and_an_audit(self):
        server = ["--server", self.serve().address]

        def register(*arguments, code=0):
            return self.reprise("register", *arguments, *server, code=code)

        register("create", "ada", "idle", "-o", "ada.save", "--now", "2026-01-01T00:00:00Z")
        self.reprise(
            "run",
            "ada.save",
            "--ticks",
            "600",
            "--bot",
            "1",
            "-o",
            "claim.json",
            "--log",
            "log",
        )
        commit = ["commit", "ada", "claim.json", "--counter", "0", "--commands", "log"]
        self.assertIn("accepted", register(*commit, "--now", "2026-01-01T00:01:00Z"))
        self.assertIn("stale", register(*commit, code=1))
        self.reprise("content", "export", "idle", "pack")
        rocks = self.folder / "pack/rocks.json"
        rocks.write_text(rocks.read_text().replace('"xp": 20', '"xp": 25', 1))
        patch = register("put-content", "idle", "pack").strip()
        register("activate", "idle", patch)
        register(
            "send",
            "ada",
            '{"grant": {"coins": 7}}',
            "--actor",
            "shop",
            "--reason",
            "order",
        )
        self.assertIn(patch, register("catch-up", "ada"))
        register("get-content", "idle", "fetched")
        self.assertEqual((self.folder / "fetched/rocks.json").read_text(), rocks.read_text())
        self.assertIn(
            "crosses",
            register("restore", "ada", "--counter", "1", "--actor", "desk", "--reason", "r"),
        )
        self.assertIn("restored", register("history", "ada", "-o", "history"))
        self.assertIn("2 accepted", self.reprise("audit", "history", "--trusted"))
        self.assertIn("1 accepted", self.reprise("audit", "--player", "ada", *server))

        self.reprise("register", "copy", "sqlite:reprise.db", "sqlite:backup.db")
        register("delete", "ada")
        register("get", "ada", code=2)
        self.assertIn("1 accepted", self.reprise("audit", "--store", "sqlite:backup.db"))
        refusal = self.reprise("audit", "--store", "sqlite:typo.db", code=2)
        self.assertIn("there is no store sqlite:typo.db; `reprise register create`", refusal)

    def test_metrics_and_logs_tell_of_calls_and_hold_no_token(self):
        (self.folder / "tokens").write_text(f"game-server web {TOKEN}\n")
        server = self.serve(
            "--tokens", "tokens", "--metrics", "127.0.0.1:0", "--log-level", "debug"
        )
        create = ["register", "create", 'a"da', "idle", "--server", server.address]
        self.assertIn("Bearer", self.reprise(*create, code=2))
        self.reprise(*create, env={"REPRISE_TOKEN": TOKEN})
        self.reprise(*create, code=2, env={"REPRISE_TOKEN": TOKEN})
        address = next(event["detail"] for event in server.events() if event["event"] == "metrics")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{address}/metrics") as page:
            self.assertIn(
                'reprise_calls_total{code="0",method="CreatePlayer",verdict=""} 1',
                page.read().decode(),
            )
        self.assertEqual(server.stop(), 0)
        calls = [
            (event["caller"], event["code"])
            for event in server.events()
            if event["event"] == "call"
        ]
        # Each command begins by asking how new the server is.
        self.assertEqual(calls, [("", 16), ("web", 0), ("web", 0), ("web", 0), ("web", 6)])
        self.assertNotIn(TOKEN, server.log.read_text())

    def test_metrics_count_each_method_apart(self):
        server = self.serve("--metrics", "127.0.0.1:0", "--threads", "1")
        server.call("CreatePlayer", player="ada", game="idle", request_id="ada")
        counts = {"ListServerCommands": 20, "ListFailedClaims": 30}
        for method, count in counts.items():
            for _ in range(count):
                server.call(method, player="ada")
        address = next(event["detail"] for event in server.events() if event["event"] == "metrics")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{address}/metrics") as page:
            lines = page.read().decode().splitlines()
        for method, count in counts.items():
            self.assertIn(
                f'reprise_calls_total{{code="0",method="{method}",verdict=""}} {count}', lines
            )

    def test_reflection_lists_what_is_served_and_any_other_call_is_unimplemented(self):
        server = self.serve("--store", "none")
        for _ in range(20):
            self.refusal(server, "GetSave", "UNIMPLEMENTED", player="ada")
        reflect = server.channel.stream_stream(
            "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo"
        )
        list_services = b"\x3a\x00"  # Field 7, empty.
        (listed,) = reflect(iter([list_services]), timeout=60)
        self.assertEqual(re.findall(rb"reprise\.v1\.\w+", listed), [b"reprise.v1.Simulator"])
        self.assertEqual(server.health(), SERVING)

    def test_no_name_can_forge_a_line_of_the_log(self):
        server = self.serve("--log-level", "debug")
        forged = '"}\n{"event": "forged"}\n\x1b[2J'
        for fields in {"player": forged, "game": "idle"}, {"player": "ada", "game": forged}:
            with self.assertRaises(grpc.RpcError):
                server.call("CreatePlayer", request_id="1", **fields)
        self.assertEqual(server.stop(), 0)
        events = [event["event"] for event in server.events()]
        self.assertEqual((events.count("call"), events.count("forged")), (2, 0))
        self.assertNotIn("\x1b", server.log.read_text())

    def test_a_call_in_progress_is_answered_after_sigterm(self):
        server = self.serve()
        may_end = threading.Event()

        def pieces():
            yield simulator.StreamCallRequest(
                method="reprise.v1.Simulator.ListGames"
            ).SerializeToString()
            may_end.wait(60)

        replies = server.channel.stream_stream("/reprise.v1.Simulator/StreamCall")(
            pieces(), timeout=60
        )
        # Calls on one connection arrive in order, so after these the stream has begun.
        for _ in range(20):
            server.health()
        server.process.send_signal(signal.SIGTERM)
        self.wait_for(lambda: "draining" in server.log.read_text())
        time.sleep(0.5)  # Past when a server that had lost count of it would cut it off.
        may_end.set()
        self.assertIn(b"idle", b"".join(replies))
        self.assertEqual(server.process.wait(60), 0)

    def test_a_flag_beats_the_environment_which_beats_the_file(self):
        (self.folder / "settings").write_text(
            "# Ours\r\nstore = sqlite:file.db\r\nlog_level = off\r\n"
        )
        self.serve("--config", "settings")
        self.serve(env={"REPRISE_CONFIG": "settings", "REPRISE_STORE": "sqlite:variable.db"})
        self.serve("--store", "sqlite:flag.db", env={"REPRISE_STORE": "sqlite:unused.db"})
        self.assertEqual(
            {path.name for path in self.folder.glob("*.db")},
            {"file.db", "variable.db", "flag.db"},
        )
        (self.folder / "settings").write_text("stoer = none\n")
        refusal = self.reprise("serve", "--listen", "127.0.0.1:0", "--config", "settings", code=2)
        self.assertIn('no setting "stoer"', refusal)

    def test_a_token_is_not_sent_in_plain_text_beyond_loopback(self):
        (self.folder / "tokens").write_text(f"auditor desk {TOKEN}\n")
        server = self.serve("--tokens", "tokens", "--log-level", "debug")
        token = {"REPRISE_TOKEN": TOKEN, "no_grpc_proxy": "", "grpc_proxy": ""}
        # It is this same server, but nothing in that spelling says so.
        unplain = f"ipv6:[::ffff:127.0.0.1]:{server.address.split(':')[1]}"
        refusal = self.reprise("games", "--server", unplain, code=2, env=token)
        self.assertIn("plain text; give --tls", refusal)
        self.assertNotIn("call", [event["event"] for event in server.events()])
        self.reprise("games", "--server", unplain, "--insecure", env=token)
        self.reprise("games", "--server", f"dns:///{server.address}", env=token)

    def test_mutual_tls(self):
        if not shutil.which("openssl"):
            self.skipTest("TLS, since openssl is not installed")
        for name in ("server", "client", "stranger"):
            subprocess.run(
                f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
                f" -subj /CN={name} -addext subjectAltName=IP:127.0.0.1"
                f" -keyout {name}.key -out {name}.pem".split(),
                cwd=self.folder,
                check=True,
                capture_output=True,
            )

        def identity(name):
            return ["--tls-cert", f"{name}.pem", "--tls-key", f"{name}.key"]

        games = ["games", "--server", self.serve(*identity("server")).address]
        self.reprise(*games, "--tls-ca", "server.pem")
        self.reprise(*games, "--tls-ca", "stranger.pem", code=2)
        self.reprise(*games, code=2)
        games = [
            "games",
            "--server",
            self.serve(*identity("server"), "--tls-ca", "client.pem").address,
        ]
        self.reprise(*games, "--tls-ca", "server.pem", *identity("client"))
        self.reprise(*games, "--tls-ca", "server.pem", *identity("stranger"), code=2)
        self.reprise(*games, "--tls-ca", "server.pem", code=2)
