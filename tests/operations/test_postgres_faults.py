"""Replicas on a PostgreSQL that stalls, vanishes, loses its standby and fails over."""

import itertools
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
from cluster import make_primary
from proxy import Proxy
from serving import NOT_SERVING, SERVING, ServerTest, api, commit, purchase

# What docs/operating.md promises, in seconds, for a URL with two hosts.
HEALTH, STOP, CALL = 10, 15, 20


class Load:
    """Players who buy and catch up, or else commit, each sending a write to one replica after
    another until it is acknowledged."""

    def __init__(self, replicas, players):
        self.replicas = replicas
        self.bought = {player: [] for player in players}
        self.counters = {player: [] for player in players}
        self.answers = [0] * len(replicas)
        self.faults = []
        self.ending = threading.Event()
        self.threads = [
            threading.Thread(
                target=self.play if place < 12 else self.commit, args=(place, player), daemon=True
            )
            for place, player in enumerate(players)
        ]
        for thread in self.threads:
            thread.start()

    def play(self, first, player):
        turns = itertools.count(first)
        for number in itertools.count():
            name = f"{player}-{number}"
            if number % 2 == first // 2 % 2:
                if self.send(turns, "SendServerCommand", **purchase(player, name)):
                    self.bought[player].append(name)
            elif reply := self.send(turns, "CatchUp", player=player, device="d", request_id=name):
                self.counters[player].append(reply.head.counter)
            if self.ending.is_set():
                return

    def commit(self, first, player):
        turns = itertools.count(first)
        reply = self.send(turns, "GetSave", player=player)
        for number in itertools.count():
            if not reply:
                return
            reply = self.send(
                turns, "CommitSave", **commit(player, reply.head, f"{player}-{number}")
            )
            if reply:
                self.counters[player].append(reply.head.counter)
            if reply and reply.outcome != api.COMMIT_OUTCOME_COMMITTED:
                self.faults.append((player, reply.outcome))

    def send(self, turns, method, **fields):
        while not self.ending.wait(0.1):
            replica = next(turns) % len(self.replicas)
            try:
                reply = self.replicas[replica].call(method, timeout=CALL, **fields)
                self.answers[replica] += 1
                return reply
            except grpc.RpcError as error:
                # gRPC itself cancels a call that reaches a server as it stops.
                if error.code().name not in ("UNAVAILABLE", "CANCELLED"):
                    self.faults.append((method, error.code(), error.details()))

    def end(self):
        self.ending.set()
        for thread in self.threads:
            thread.join()


class Failover(ServerTest):
    def setUp(self):
        super().setUp()
        self.primary = make_primary(self)
        self.standby = self.primary.make_standby()
        # Each replica has its own way to each server.
        self.to_primary = [self.proxy(self.primary) for _ in range(2)]
        self.to_standby = [self.proxy(self.standby) for _ in range(2)]
        self.replicas = [self.replica(number) for number in range(2)]
        players = [f"player-{number}" for number in range(18)]
        for player in players:
            self.replicas[0].call("CreatePlayer", player=player, game="idle")
        self.load = Load(self.replicas, players)
        self.addCleanup(self.load.end)

    def proxy(self, server):
        proxy = Proxy(server.socket)
        self.addCleanup(proxy.close)
        return proxy

    def replica(self, number):
        ports = self.to_primary[number].port, self.to_standby[number].port
        hosts = ",".join(f"127.0.0.1:{port}" for port in ports)
        # Fewer threads than players, so that calls queue behind those that are stuck.
        return self.serve("--store", f"postgresql://postgres@{hosts}/postgres", "--store-threads=2")

    def expect_health(self, *wanted):
        self.wait_for(lambda: tuple(r.health() for r in self.replicas) == wanted, HEALTH)

    def expect_service(self):
        self.expect_health(SERVING, SERVING)
        before = list(self.load.answers)
        self.wait_for(lambda: all(now > then + 12 for now, then in zip(self.load.answers, before)))

    def terminate(self, number):
        began = time.monotonic()
        self.assertEqual(self.replicas[number].stop(signal.SIGTERM), 0)
        self.assertLess(time.monotonic() - began, STOP)

    def stall_one_replica(self):
        self.to_primary[0].stall()
        self.expect_health(NOT_SERVING, SERVING)
        self.terminate(0)
        self.assertEqual(self.replicas[1].health(), SERVING)
        self.to_primary[0].mend()
        self.replicas[0] = self.replica(0)

    def drop_every_connection(self):
        for proxy in self.to_primary:
            proxy.drop()
        # The standby can still be reached, and is no place to write.
        self.expect_health(NOT_SERVING, NOT_SERVING)
        self.terminate(1)
        for proxy in self.to_primary:
            proxy.mend()
        self.replicas[1] = self.replica(1)

    def lose_the_standby(self):
        # Sessions that followed this would go on without it.
        self.primary.set("synchronous_commit", "off")
        self.standby.stop()

        def is_down_but_reads(replica):
            replica.call("GetSave", player="player-0", timeout=3)
            return replica.health() == NOT_SERVING

        self.wait_for(lambda: all(map(is_down_but_reads, self.replicas)), HEALTH)
        acknowledged = sum(self.load.answers)
        self.terminate(0)
        self.replicas[0] = self.replica(0)
        self.assertEqual(self.replicas[0].health(), NOT_SERVING)
        self.assertEqual(sum(self.load.answers), acknowledged)

    def fail_over(self):
        """The standby takes over with only what it had been sent. To one replica the primary is
        silent, and for the other it closes each connection."""
        self.to_primary[0].stall()
        self.to_primary[1].drop()
        self.primary.stop()
        self.standby.start()
        self.standby.control("promote")

    def test_nothing_acknowledged_is_lost_and_service_resumes_unaided(self):
        self.expect_service()
        self.stall_one_replica()
        self.expect_service()
        self.drop_every_connection()
        self.expect_service()
        self.lose_the_standby()
        self.fail_over()
        self.expect_service()
        self.load.end()

        self.assertEqual(self.load.faults, [])
        for player, bought in self.load.bought.items():
            # One more may have been stored, and still be waiting for its reply.
            stored = self.replicas[0].purchases(player)
            self.assertIn(bought, (stored, stored[:-1]))
            counters = self.load.counters[player]
            self.assertEqual(counters, list(range(1, len(counters) + 1)))
            head = self.replicas[1].call("GetSave", player=player).head
            self.assertIn(head.counter - len(counters), (0, 1))
        self.assertIn("18 accepted", self.reprise("audit", "--store", self.standby.url()))


class OneReplica(ServerTest):
    def setUp(self):
        super().setUp()
        self.primary = make_primary(self)

    def test_with_the_standby_missing_reads_go_on_and_no_retry_is_acknowledged(self):
        standby = self.primary.make_standby()
        # The first host is read-only, as it is after a switchover.
        url = f"postgresql://postgres@{standby.host()},{self.primary.host()}/postgres"
        server = self.serve("--store", url, "--store-timeout", "1s")
        server.call("CreatePlayer", player="ada", game="idle")
        self.assertIn("1 accepted", self.reprise("audit", "--store", standby.url()))
        standby.stop()

        writes = [
            ("SendServerCommand", purchase("ada", "order")),
            ("CatchUp", dict(player="ada", device="d", request_id="night")),
        ]
        for method, fields in writes * 2:
            self.assertIn("no answer", self.refusal(server, method, "UNAVAILABLE", **fields))
        # The primary has them both by now, which is why a retry could be misled.
        self.assertEqual(server.call("GetSave", player="ada").head.counter, 1)
        self.assertIn(
            "counter 1", self.reprise("register", "get", "ada", "--server", server.address)
        )
        waiting = "SELECT COUNT(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
        self.assertLessEqual(int(self.primary.sql(waiting)), 3)

        standby.start()
        self.wait_for(lambda: server.health() == SERVING)
        for method, fields in writes:
            server.call(method, **fields)
        self.assertEqual(server.purchases("ada"), ["order"])
        self.assertEqual(server.call("GetSave", player="ada").head.counter, 1)

    def test_a_grouped_commit_waits_for_the_standby_whatever_the_database_defaults_to(self):
        standby = self.primary.make_standby()
        self.primary.set("synchronous_commit", "off")
        self.primary.set("default_transaction_isolation", "serializable")
        server = self.serve("--store", self.primary.url(), "--store-timeout", "1s")
        head = server.call("CreatePlayer", player="ada", game="idle").head
        # A replica's first commit is made the plain way.
        head = server.call("CommitSave", **commit("ada", head, "first")).head
        standby.stop()
        for _ in range(2):
            self.refusal(server, "CommitSave", "UNAVAILABLE", **commit("ada", head, "second"))
        standby.start()
        self.wait_for(lambda: server.health() == SERVING)
        reply = server.call("CommitSave", **commit("ada", head, "second"))
        self.assertEqual((reply.head.counter, reply.outcome), (2, api.COMMIT_OUTCOME_COMMITTED))

    def test_a_write_whose_wait_for_the_standby_is_cancelled_is_not_acknowledged(self):
        self.primary.set("client_min_messages", "error")
        server = self.serve("--store", self.primary.url())
        head = server.call("CreatePlayer", player="ada", game="idle").head
        head = server.call("CommitSave", **commit("ada", head, "first")).head
        self.primary.set("synchronous_standby_names", "missing")
        waiting = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
        # Waits begin only once the checkpointer has heard of the setting.
        self.wait_for(lambda: self.primary.sql(f"SELECT 1 {waiting}"))

        # One statement with no transaction, a transaction, and the retry of each.
        writes = [
            ("CommitSave", commit("ada", head, "second")),
            ("SendServerCommand", purchase("ada", "order")),
        ]
        with ThreadPoolExecutor() as pool:
            for method, fields in writes * 2:
                refused = pool.submit(self.refusal, server, method, "UNAVAILABLE", **fields)
                while not refused.done():
                    self.primary.sql(f"SELECT pg_cancel_backend(pid) {waiting}")
                self.assertIn("a standby may lack", refused.result())

        self.primary.set("synchronous_standby_names", "")
        self.wait_for(lambda: server.health() == SERVING)
        for method, fields in writes:
            server.call(method, **fields)
        self.assertEqual(server.purchases("ada"), ["order"])
        self.assertEqual(server.call("GetSave", player="ada").head.counter, 2)

    def test_an_error_that_will_not_pass_is_not_unavailable(self):
        self.primary.sql("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0")
        server = self.serve("--store", self.primary.url(database="latin"))
        server.call("CreatePlayer", player="Zoë", game="idle")
        refusal = self.refusal(server, "CreatePlayer", "INVALID_ARGUMENT", player="太郎", game="idle")
        self.assertIn("LATIN1", refusal)

        self.reprise("register", "create", "ada", "idle", "--store", self.primary.url())
        self.primary.sql("CREATE ROLE desk LOGIN; GRANT SELECT ON reprise, players TO desk")
        # Nor is it a verdict on the player.
        refusal = self.reprise("audit", "--store", self.primary.url("desk"), code=2)
        self.assertIn("permission denied", refusal)
        self.assertNotIn("diverged", refusal)
        server = self.serve("--store", self.primary.url("desk"))
        self.assertIn("42501", self.refusal(server, "GetSave", "INTERNAL", player="ada"))
        self.assertEqual(server.health(), NOT_SERVING)
