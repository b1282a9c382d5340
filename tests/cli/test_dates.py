"""Dates in place of ticks and counters."""
from program import EVENING, MINE_COPPER, ProgramTest

DESK = "--actor desk --reason test"


def at(clock: str, day: int = 1) -> str:
    return f"2026-01-{day:02}T{clock}Z"


class InReplays(ProgramTest):
    def ticks(self, line: str) -> tuple[int, int]:
        made = self.reply(f"cut {line} -o cut.replay")
        return int(made["firstTick"]), int(made["lastTick"])

    def test_a_time_is_the_tick_that_the_clock_had_reached(self) -> None:
        self.mine()  # Ten ticks a second, from 20:00.
        self.assertEqual(self.reply(f"show run.replay --tick {at('20:01:00.099')}")["tick"], "600")
        stretch = f"run.replay --from {at('20:01:00.001')} --to 2026-01-01T21:02+01:00"
        self.assertEqual(self.ticks(stretch), (601, 1200))
        self.assertEqual(self.ticks(f"run.replay --from 7 --to {at('20:05')}"), (7, 3000))
        self.assertIn(f"from {EVENING} to {at('20:05:00')}", self.reprise("show run.replay").stdout)
        for outside in at("19:59:59.999"), at("20:05:00.001"):
            self.fails(f"show run.replay --tick {outside}", f"{EVENING} to {at('20:05:00')}")
        self.fails(f"cut run.replay --from {at('20:02')} --to {at('20:01')} -o x", "before --from")
        self.fails("show run.replay --tick 2026-01-01T20:01", "no time zone")
        self.fails(f"show start.save --tick {EVENING}", "only a replay")

    def test_time_given_up_moves_the_dates_after_it(self) -> None:
        self.mine()
        # Of a week away, the last four hours are played: 144,000 ticks.
        self.reprise(f"offline end.json --now {at('20:00', 8)} --replay away")
        self.assertEqual(self.ticks(f"away --from {at('17:00', 8)}"), (39_000, 147_000))
        self.assertEqual(self.ticks(f"away --from {at('12:00', 3)}"), (3000, 147_000))
        self.assertEqual(self.reply(f"show away --tick {at('12:00', 3)}")["tick"], "3000")
        move = self.reply("show away --commands")
        self.assertEqual((move["kind"], move["time"]), ("epoch-move", at("16:00:00", 8)))
        self.assertEqual(self.lines(f"show away --commands --to {at('12:00', 3)}"), [])
        events = self.lines(f"show away --events --from {at('19:59', 8)}")
        self.assertTrue(events)
        for event in events:
            self.assertTrue(at("19:59:00", 8)[:-1] <= event["time"] <= at("20:00:00", 8))

    def test_a_listed_date_leads_back_to_its_tick(self) -> None:
        self.reprise(f"new platformer --seed 1 --clock {EVENING} -o s")
        self.reprise("run s --ticks 200 --bot 1 --replay r")
        rows = [r for r in self.lines("show r --commands") if int(r["tick"]) % 3]
        self.assertTrue(rows)
        for row in rows[:3]:  # At 60 ticks a second, these fall between milliseconds.
            stretch = f"r --from {row['time']} --to {row['time']}"
            self.assertEqual(self.ticks(stretch), (int(row["tick"]),) * 2)
        self.assertIn("stops while nobody plays", self.reprise(f"show r --tick {EVENING}").stderr)

    def test_some_replays_have_no_dates(self) -> None:
        for game, cause in ("gen1", "has no clock"), ("ring", "--clock"):
            self.reprise(f"new {game} --seed 1 -o s")
            self.reprise("run s --ticks 100 --bot 1 --replay r")
            self.fails(f"show r --events --from {EVENING}", cause)
            self.assertEqual({row["time"] for row in self.lines("show r --events")}, {""})
            self.assertNotIn("1970", self.reprise("show r --events --dates").stdout)


class InTheRegister(ProgramTest):
    # The clock is set back before counter 3. Counters 2 and 4 are forged.
    TIMES = [at("20:00:00"), at("20:10:00"), at("20:30:00"), at("20:20:00"), at("20:40:00")]

    def setUp(self) -> None:
        super().setUp()
        self.store = "--store sqlite:r.db"
        self.reprise(f"register create ada idle --now {EVENING} -o head {self.store}")
        self.write("1.jsonl", MINE_COPPER)
        for counter, time in list(enumerate(self.TIMES))[1:]:
            log = "--commands 1.jsonl" if counter == 1 else ""
            self.reprise(f"run head --ticks 600 {log} -o claim.json")
            is_forged = counter % 2 == 0
            if is_forged:
                with self.editing("claim.json") as claim:
                    claim["state"]["coins"] = 5000
            commit = f"register commit ada claim.json --counter {counter - 1} --now {time} {log}"
            self.reprise(f"{commit} -o head {self.store}", code=int(is_forged))

    def pages(self, flags: str) -> list[list[int]]:
        pages = self.lines(f"register history ada {flags}")
        return [[int(entry["counter"]) for entry in page["entries"]] for page in pages]

    def test_history_between_two_times_where_the_clock_went_back(self) -> None:
        for place in self.store, f"--server {self.serve(*self.store.split())}":
            self.assertEqual(self.pages(f"{place} --from {at('20:10')}"), [[1, 2, 3, 4]])
            self.assertEqual(self.pages(f"{place} --to {at('20:20')}"), [[0, 1], [3]])
            self.assertEqual(self.pages(f"{place} --from {at('20:25')}"), [[2], [4]])
            self.assertEqual(self.pages(f"{place} --from {at('20:41')}"), [[]])
        self.reprise(f"register history ada {self.store} --from {at('20:25')} -o h")
        checked = self.lines("check h/000000002.replay h/000000004.replay")
        spans = [(c["firstTick"], c["lastTick"]) for c in checked]
        self.assertEqual(spans, [("600", "1200"), ("1800", "2400")])

    def test_failed_claims_between_two_times(self) -> None:
        def counters(flags: str) -> list[str]:
            page = self.reply(f"register claims {self.store} {flags}")
            return [claim["counter"] for claim in page["claims"]]

        self.assertEqual(counters(f"--from {at('20:30')}"), ["2", "4"])
        self.assertEqual(counters(f"--to {at('20:39')}"), ["2"])
        self.assertEqual(counters(f"--from {at('20:31')} --to {at('20:39')}"), [])

    def test_a_restore_goes_to_the_last_save_by_a_time(self) -> None:
        restore = f"register restore ada {DESK} {self.store}"
        for time, tick in ("20:09:59", "0"), ("20:10", "600"), ("20:35", "1800"):
            self.assertEqual(
                self.reply(f"{restore} --dry-run --at {at(time)}")["head"]["tick"], tick
            )
        early = self.reprise(f"{restore} --at {at('19:59')}", code=2).stderr
        self.assertRegex(early, 'earliest save of "ada", which is counter 0, at .*20:00')
        self.assertIn("--counter or --at", self.reprise(restore, code=2).stderr)
        self.assertIn("counter 1,", self.reprise(f"{restore} --at {at('20:15')}").stdout)
        self.assertEqual(self.reply(f"register get ada {self.store}")["head"]["tick"], "600")
