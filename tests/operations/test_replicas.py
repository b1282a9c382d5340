"""Several servers behind the service config that the manual gives, and gRPC's standard services."""

import queue
import re
import time

import grpc
from serving import NO_PROXY, NOT_SERVING, SERVING, TOP, ServerTest, call, purchase

CONFIG = (TOP / "proto/reprise/service_config.json").read_text()


class Replicas(ServerTest):
    def serve_two(self):
        # Each has a store of its own, which shows where a call went.
        servers = [self.serve("--store", f"sqlite:{n}", "--log-level", "off") for n in "ab"]
        for server in servers:
            server.call("CreatePlayer", player="ada", game="idle")
        return servers, "ipv4:" + ",".join(server.address for server in servers)

    def channel(self, target, config=CONFIG):
        options = [*NO_PROXY, ("grpc.service_config", config)]
        return self.enterContext(grpc.insecure_channel(target, options))

    def test_the_manual_gives_the_config_that_is_shipped(self):
        page = (TOP / "docs/operating.md").read_text()
        self.assertEqual(re.search(r"(?ms)^```json\n(.*?)^```", page)[1], CONFIG)

    def test_calls_are_spread_and_pass_over_a_replica_that_fails(self):
        (first, second), target = self.serve_two()
        channel = self.channel(target)

        def buy(batch):
            for number in range(40):
                call(channel, "SendServerCommand", **purchase("ada", f"{batch}-{number}"))
            return [sum(r.startswith(batch) for r in s.purchases("ada")) for s in (first, second)]

        buy("connecting")
        self.assertEqual(buy("spread"), [20, 20])
        # Until its health says so, calls still go there, and are retried.
        first.set_disk_full(True)
        self.assertEqual(buy("retried"), [0, 40])
        self.wait_for(lambda: first.health() == NOT_SERVING)
        # It could answer this, so only its health keeps the calls away.
        self.wait_for(
            lambda: all(
                call(channel, "GetSave", player="ada").waiting_command_count
                == len(second.purchases("ada"))
                for _ in range(4)
            )
        )

        send = ["register", "send", "ada", '{"grant": {}}', "--actor", "a", "--reason", "typed"]
        for _ in range(4):
            self.reprise(*send, "--server", target)
        self.assertEqual(second.purchases("ada").count("typed"), 4)
        self.assertIn("the store failed", self.reprise(*send, "--server", first.address, code=2))
        self.reprise("games", "--server", first.address)

    def test_the_command_line_passes_over_a_replica_that_is_down_and_says_when_all_are(self):
        servers, target = self.serve_two()
        for server, code, words in (servers[0], 0, "counter 0"), (servers[1], 2, "refused"):
            server.stop()
            said = self.reprise("register", "get", "ada", "--server", target, code=code)
            self.assertIn(words, said)

    def test_a_write_with_no_request_id_is_not_made_twice_by_a_retry(self):
        server = self.serve("--log-level", "off")
        server.set_disk_full(True)
        # With no health checks, so that the call is sure to reach it.
        channel = self.channel(server.address, re.sub('.*"healthCheckConfig".*', "", CONFIG))
        with self.assertRaises(grpc.RpcError) as refused:
            call(channel, "CreatePlayer", player="ada", game="idle")
        self.assertIn("only if it has a requestId", refused.exception.details())

    def test_connections_age_and_no_call_fails_for_it(self):
        server = self.serve("--store", "none", "--connection-age", "1s")
        states = []
        server.channel.subscribe(states.append)
        self.addCleanup(server.channel.unsubscribe, states.append)
        ready = grpc.ChannelConnectivity.READY
        self.wait_for(lambda: self.assertEqual(server.health(), SERVING) or states.count(ready) > 1)

    def test_watchers_are_told_of_a_stop_and_do_not_hold_it_up(self):
        server = self.serve()
        watch = server.channel.unary_stream("/grpc.health.v1.Health/Watch")(b"", timeout=60)
        self.assertEqual(next(watch), SERVING)
        questions = queue.Queue()
        self.addCleanup(questions.put, None)
        questions.put(b"\x3a\x00")
        reflect = server.channel.stream_stream(
            "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo"
        )
        answers = reflect(iter(questions.get, None), timeout=60)
        next(answers)
        began = time.monotonic()
        self.assertEqual(server.stop(), 0)
        # Half of the time that calls in progress are given.
        self.assertLess(time.monotonic() - began, 5)
        self.assertEqual(next(watch), NOT_SERVING)

    def test_both_versions_of_reflection_list_and_describe_the_services(self):
        server = self.serve()
        symbol = b"reprise.v1.Register"
        # The fields list_services and file_containing_symbol.
        questions = [b"\x3a\x00", b"\x22" + bytes([len(symbol)]) + symbol]
        for version in "v1", "v1alpha":
            path = f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo"
            listed, described = server.channel.stream_stream(path)(iter(questions), timeout=60)
            for name in symbol, b"grpc.health.v1.Health", b"grpc.reflection.v1.ServerReflection":
                self.assertIn(name, listed)
            self.assertIn(b"CommitSaveRequest", described)
