"""WatchRoom: what wakes a stream, what it is never sent, and how it ends."""

import json
from concurrent.futures import ThreadPoolExecutor

import grpc
from cluster import make_primary
from serving import Server, ServerTest, rooms

# Neither can faint for many turns.
TEAM = {"paste": "Onix\n- Tackle\n\nGeodude\n- Tackle"}
SETUP = json.dumps({"side1": TEAM, "side2": TEAM})
ATTACK, FORFEIT = '{"attack": {"move": 1}}', '{"forfeit": {}}'
# Unwoken, a stream would take 5 s over each.
TURNS, PATIENCE = 12, 50


def ask(server: Server, method: str, **fields: object):
    request = getattr(rooms, method + "Request")(room="duel", **fields).SerializeToString()
    reply = server.channel.unary_unary("/reprise.v1.Rooms/" + method)(request, timeout=60)
    return getattr(rooms, method + "Response").FromString(reply)


def create(server: Server) -> int:
    """Returns the number of Ada's latest update."""
    ask(server, "CreateRoom", game="gen1-battle", players=["ada", "bob"], setup={"json": SETUP})
    return ask(server, "GetRoomView", player="ada").update.number


def send(server: Server, player: str, command: str = ATTACK) -> None:
    reply = ask(server, "SendRoomCommand", player=player, command={"json": command})
    assert not reply.refusal_reason


def watch(server: Server, after: int = 0, player: str = "ada"):
    request = rooms.WatchRoomRequest(room="duel", player=player, after=after)
    return server.channel.unary_stream(
        "/reprise.v1.Rooms/WatchRoom",
        response_deserializer=lambda reply: rooms.WatchRoomResponse.FromString(reply).update,
    )(request.SerializeToString(), timeout=PATIENCE)


def reads(server: Server) -> int:
    return server.log.read_text().count('"ListRoomUpdates"')


class Streams(ServerTest):
    def play_turns(self, stream, latest: int, attack) -> int:
        for _ in range(TURNS):
            for player in "ada", "bob":
                attack(player)
                latest += 1
                self.assertEqual(next(stream).number, latest)
        return latest

    def test_a_command_beside_a_server_wakes_its_stream_which_ends_with_the_room(self) -> None:
        server = self.serve()
        latest = create(server)
        stream = watch(server, latest)
        store = "--store", "sqlite:reprise.db"
        latest = self.play_turns(
            stream, latest, lambda who: self.reprise("room", "send", "duel", who, ATTACK, *store)
        )
        send(server, "bob", FORFEIT)
        self.assertEqual([(one.number, one.last) for one in stream], [(latest + 1, True)])
        self.assertEqual([one.number for one in watch(server)], list(range(1, latest + 2)))
        self.assertEqual(list(watch(server, latest + 1)), [])
        self.assertEqual(server.stop(), 0)
        self.assertEqual(list(self.folder.glob("*-bell")), [])

    def test_a_late_watcher_is_sent_every_page(self) -> None:
        server = self.serve()
        latest = create(server)
        for member in [2, 1] * 30:
            for player in "ada", "bob":
                send(server, player, json.dumps({"send": {"member": member}}))
        send(server, "bob", FORFEIT)
        self.assertEqual([one.number for one in watch(server)], list(range(1, latest + 122)))

    def test_a_hidden_act_sends_not_even_a_header(self) -> None:
        server = self.serve("--log-level", "debug")
        latest = create(server)
        stream = watch(server, latest)
        headers = self.enterContext(ThreadPoolExecutor()).submit(stream.initial_metadata)
        self.addCleanup(stream.cancel)
        self.wait_for(lambda: reads(server) > 0)
        before = reads(server)
        send(server, "bob")
        self.wait_for(lambda: reads(server) > before)
        server.health()
        self.assertFalse(headers.done())
        send(server, "ada")
        self.assertEqual(next(stream).number, latest + 1)
        self.assertEqual(watch(server, player="eve").code(), grpc.StatusCode.NOT_FOUND)

    def test_more_streams_than_a_queue_holds_wake_together_and_end_with_the_server(self) -> None:
        server = self.serve()
        latest = create(server)
        streams = [watch(server, latest - 1) for _ in range(1200)]
        self.assertEqual({next(stream).number for stream in streams}, {latest})
        send(server, "ada")
        self.assertEqual({next(stream).number for stream in streams}, {latest + 1})
        for stream in streams[::2]:
            stream.cancel()
        self.assertEqual(server.stop(), 0)
        self.assertEqual({one.details() for one in streams[1::2]}, {"the server is stopping"})

    def test_replicas_wake_each_other_before_and_after_a_failover(self) -> None:
        primary = make_primary(self)
        standby = primary.make_standby()
        url = f"postgresql://postgres@{primary.host()},{standby.host()}/postgres"
        watched, written = (self.serve("--store", url) for _ in range(2))
        latest = create(written)
        stream = watch(watched, latest)
        send(written, "ada")
        self.assertEqual(next(stream).number, latest + 1)
        stream.cancel()
        primary.stop()
        standby.control("promote")
        send(written, "bob")
        self.play_turns(watch(watched, latest + 2), latest + 2, lambda who: send(written, who))
