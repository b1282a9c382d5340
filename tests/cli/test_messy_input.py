"""Files and flags as people save and type them: the same result, or a message that says why not."""
import json
import re
import subprocess

from program import EVENING, MINE_COPPER, PROGRAM, ProgramTest

# The worked bout of docs/ring.md: with seed 42 the called wins on tick 216, with 5 hitpoints.
CALLER = {"attack": 15, "strength": 9, "defence": 8, "swingTicks": 30, "maxHp": 10}
CALLED = {"attack": 13, "strength": 11, "defence": 7, "swingTicks": 36, "maxHp": 11}
BOUT = {"seed": 42, "caller": CALLER, "called": CALLED}
OUTCOME = ["SIDE_CALLED", 216, 5]
TEAM = "Tauros\nLevel: 55\n- Body Slam\n- Hyper Beam\n\nMr. Mime\n- Psychic\n"


def outcome(bout):
    return [bout["winner"], bout["ticks"], bout["calledHp"]]


def as_saved(text):
    """As Notepad, PowerShell, an old Mac and a careless hand leave it."""
    windows = text.replace("\n", "\r\n")
    return [
        windows.encode("utf-8-sig"),
        ("\ufeff" + windows).encode("utf-16-le"),
        text.replace("\n", " \t\n").encode("utf-16-be"),
        (text.replace("\n", "\r") + " \r\r").encode(),
    ]


def respelt(value):
    """With snake_case keys in reverse order, and numbers as strings."""
    if isinstance(value, dict):
        snake = lambda key: re.sub("[A-Z]", lambda m: "_" + m[0].lower(), key)  # noqa: E731
        return {snake(key): respelt(value[key]) for key in reversed(value)}
    if isinstance(value, list):
        return [respelt(item) for item in value]
    return str(value) if type(value) in (int, float) else value


class Json(ProgramTest):
    def test_a_fighter(self):
        self.write("b", CALLED)
        for file in as_saved(json.dumps(respelt({**CALLER, "Name": "Zoë"}), indent=1)):
            self.write("a", file)
            self.assertEqual(outcome(self.reply("bout a b --seed 42")), OUTCOME)
        for text, words in (
            ('{"atack": 15}', 'did you mean "attack"?'),
            ('{"maxHp": 1, "max_hp": 2}', '"maxHp" is given twice'),
            ('{"attack": "1,500"}', '"1,500" is not a number'),
            ('{"name": "Zoë"}'.encode("cp1252"), "line 1: it is not UTF-8"),
            ("", "it is empty"),
        ):
            self.write("a", text)
            self.fails("bout a b --seed 42", "a: ", words)

    def test_a_batch_of_bouts(self):
        # In UTF-16 each of these letters has a byte that is a line ending by itself.
        line = json.dumps({**respelt(BOUT), "note": "\u010a\u0d0a"}, ensure_ascii=False)
        for file in *as_saved(f"\n{line}\n\n{line}\n"), json.dumps([BOUT, BOUT], indent=1):
            self.write("batch", file)
            self.assertEqual([outcome(b) for b in self.lines("bout --batch batch")], [OUTCOME] * 2)
        self.write("batch", json.dumps({**BOUT, "Seed": 1}))
        self.fails("bout --batch batch", 'line 1: the key "seed" is given twice')
        self.write("batch", f"{line}\r\n\r\n{{seed: 1}}\r\n")
        self.fails("bout --batch batch", "batch: line 3, column 2")
        self.write("batch", " \n")
        self.fails("bout --batch batch", "batch: it is empty")

    def test_a_character_or_a_line_ending_may_lie_across_two_reads(self):
        line = json.dumps({**BOUT, "note": "\U0001f600" * 40_000}, ensure_ascii=False)
        for lead in "", " ":
            self.write("batch", f"{lead}{line}\r\n{line}".encode("utf-16"))
            self.assertEqual([outcome(b) for b in self.lines("bout --batch batch")], [OUTCOME] * 2)
            self.write("batch", (lead + "\r\n" * 40_000 + "{seed: 1}").encode("utf-16-be"))
            self.fails("bout --batch batch", "batch: line 40001, column 2")

    def test_malformed_utf16_is_refused_at_its_line(self):
        half = '\n{"note": "\ud83d"}\n'.encode("utf-16-le", "surrogatepass")
        for file in half, f"\n{json.dumps(BOUT)}".encode("utf-16-le") + b" ":
            self.write("batch", file)
            self.fails("bout --batch batch", "batch: line 2, ")

    def test_questions(self):
        # Level 50, a base of 100 and a DV of 15 give 115 + 5, and 115 + 50 + 10 hitpoints.
        mew = {"species": "MEW", "level": 50, "statExp": 0}
        asked = respelt({"attacker": mew, "defender": mew, "move": "body slam"})
        for file in as_saved(json.dumps(asked) + "\n")[1], json.dumps(asked, indent=1):
            self.write("asked", file)
            stats = self.reply("ask gen1 damage asked")["attackerStats"]
            self.assertEqual(stats, [175, 120, 120, 120, 120])

    def test_a_save_a_claim_a_log_and_a_manifest(self):
        self.mine()
        self.reprise("run start.save --ticks 0 -o start.JSON")
        start = {**json.loads(self.read("start.JSON")), "epoch": "2026-01-01 21:00 +0100"}
        claim = json.loads(self.read("end.json"))
        line = {"save": "start", "log": "log", "claim": "claim", "now": "2026-01-01 20:05Z"}
        saved = zip(
            as_saved(json.dumps(respelt(start), indent=1)),
            as_saved(json.dumps(respelt(claim), indent=1)),
            as_saved("\n" + json.dumps(respelt(json.loads(MINE_COPPER))) + "\n"),
            as_saved(f"{json.dumps(line)}\n\n{json.dumps(line)}\n")[:3]
            + [json.dumps([line, line], indent=1).encode()],
        )
        for files in saved:
            for name, file in zip(("start", "claim", "log", "claims.jsonl"), files):
                self.write(name, file)
            totals = self.lines("audit claims.jsonl")[-1]["totals"]
            self.assertEqual(totals["byVerdict"], {"accepted": 2})
        self.write("start", {**start, "epoch": "2026-01-01T20:00:00"})
        self.fails("show start", "epoch", "no time zone")

    def test_each_spelling_that_protobufs_json_mapping_allows(self):
        """Null is the default, an enum may be its number, and an integer may have an exponent."""
        self.reprise("new mossvale --seed 1 -o save.json")
        hashes = set()
        for command in (
            '{"tick": 10, "command": {"move": {"direction": "DIRECTION_NORTH"}}}',
            '{"tick": 1e1, "command": {"move": {"direction": 1}}}',
            '{"tick": "1.0e1", "command": {"attack": null, "move": {"direction": 1}}}',
        ):
            self.write("log", command)
            hashes.add(self.reply("run save.json --ticks 20 --commands log")["stateHash"])
        self.assertEqual(len(hashes), 1)
        self.write("log", '{"tick": 10.5, "command": {"attack": {}}}')
        self.fails("run save.json --ticks 20 --commands log", "tick", "10.5")

    def test_nothing_passes_for_a_file_that_was_meant(self):
        self.mine()
        self.write("setup", "")
        self.fails("new gen1-battle --seed 1 --setup setup -o a", "setup: it is empty")
        unset = self.reprise("run start.save --ticks 1 --commands", "", code=2)
        self.assertIn("--commands: the path is empty", unset.stderr)
        claim = self.read("end.json").decode()
        twice = self.reprise("verify start.save - --commands -", piped=claim, code=2)
        self.assertIn("standard input is needed twice", twice.stderr)

    def test_an_old_save_gets_the_same_dice_however_it_is_spelt(self):
        sim = {
            "tick": 50,
            "rng": [1, 2, 3, 4],
            "skills": {"mining": {"xp": 83.26}},
            "player": {"name": "Ada"},
            "bank": [],
            "equipment": {},
            "action": {},
        }
        old = {"version": 2, "wallMs": 1750000000000, "sim": sim}
        self.write("plain", old)
        self.write("messy", as_saved(json.dumps(respelt(old), indent=1))[1])
        self.write("other", {**old, "sim": {**sim, "tick": 51}})
        plain, messy, other = (
            self.reply(f"import {name} -o a")["save"] for name in ("plain", "messy", "other")
        )
        self.assertEqual(messy["state"]["xpTenths"], {"mining": "833"})
        self.assertEqual(messy, plain)
        self.assertNotEqual(other["seed"], plain["seed"])


class Content(ProgramTest):
    def test_each_games_pack_keeps_its_hash(self):
        for game in self.reply("games")["games"]:
            name = game["name"]
            if name == "ring":
                continue
            self.reprise(f"content export {name} {name}")
            paths = sorted(p for p in (self.folder / name).rglob("*") if p.is_file())
            for n, path in enumerate(paths):
                text = path.read_text(encoding="utf-8")
                if path.suffix == ".txt":
                    text = text.replace("\n", "  \n")
                elif name == "idle":
                    text = text.replace('"durationTicks"', '"duration_ticks"')
                    text = re.sub(r'"(value|xp)": ([0-9.]+)', r'"\1": "\2"', text)
                path.write_bytes(as_saved(text)[n % 4])
            checked = self.reply(f"content check {name}")
            self.assertEqual([checked["contentHash"]], game["contentHashes"], name)

    def problems(self):
        return [p["message"] for p in self.reply("content check pack", code=1)["problems"]]

    def test_a_slip_in_an_optional_key_is_named_and_a_clients_own_key_is_not(self):
        self.patch_copper("pack", sprite="vein.png", quick2=1, **{"$quik": 1})
        self.reprise("content check pack")
        for slip in "perLevl", "per_levvel", "perLevle", "perLavel":
            with self.editing("pack/rocks.json") as rocks:
                rocks[-1]["success"] = {"base": 0.5, slip: 0.01}
            self.assertEqual(self.problems(), [f'"{slip}" is not read; did you mean "perLevel"?'])

    def test_whatever_else_is_not_read_is_noted(self):
        own = {"icon": {"author": "x"}, "$why": "x", "respawn": {"ticks": 5}, "\x1b[2J": 1}
        self.patch_copper("pack", **own)
        with self.editing("pack/recipes.json") as recipes:
            for recipe in recipes[-2:]:
                recipe["inputs"] = [{"item": recipe["inputs"][0]["item"], "quantity": 3}]
        with self.editing("pack/items.json") as items:
            items[-1]["level"] = 30
        self.write("pack/quests.json", "[]")
        self.write("pack/art/vein.png", b"\x89PNG")
        notes = self.reprise("content check pack").stdout.splitlines()[:-1]
        self.assertEqual(
            notes,
            [
                "note: items.json: level: is not read",
                "note: quests.json: is not read",
                "note: recipes.json: inputs[].quantity: is not read, in 2 places",
                "note: rocks.json: \\x1b[2J: is not read",
                "note: rocks.json: respawn: is not read",
            ],
        )

    def test_what_is_not_read_is_noted_wherever_a_pack_is_loaded(self):
        self.mine()
        self.patch_copper("pack", respawn=5)
        first = "rocks.json: respawn: is not read"
        for line in "new idle --seed 1 --content pack -o a.save", "impact run.replay --with pack":
            self.assertIn(f"note: pack: {first}\n", self.reprise(line).stderr)
        with self.editing("pack/trees.json") as trees:
            trees[-1]["height"] = 9
        self.assertIn(f"{first} (and 1 more;", self.reprise("games --content pack").stderr)
        self.reprise("register create ada idle --store sqlite:db")
        put = self.reprise("register put-content idle pack --store sqlite:db")
        self.assertIn(f"note: {first}", put.stderr)
        self.assertIn("note: trees.json: height: is not read", put.stderr)

    def test_no_more_than_a_hundred_keys_of_a_file_are_noted(self):
        self.patch_copper("pack", **{f"own{n}": n for n in range(150)})
        self.assertEqual(len(self.reply("content check pack")["unread"]), 100)

    def test_a_slip_in_a_files_name_is_named(self):
        self.reprise("content export idle pack")
        for name, slip in ("first-steps.json", "First_Steps.json"), ("gods.json", "god.json"):
            (self.folder / "pack" / name).rename(self.folder / "pack" / slip)
            self.assertIn(f'"{slip}" is not read; did you mean "{name}"?', self.problems())

    def test_renames(self):
        self.mine()
        self.reprise("content export idle pack")
        for path in (self.folder / "pack").glob("*.json"):
            path.write_bytes(path.read_bytes().replace(b'"copper-ore"', b'"red-ore"'))
        self.write("pack/renamed.json", as_saved('{"item":\n{"copper-ore": "red-ore"}}\n')[1])
        bank = self.reply("upgrade end.json --content pack")["save"]["state"]["bank"]
        ore = json.loads(self.read("end.json"))["state"]["bank"]["copper-ore"]
        self.assertEqual(bank["red-ore"], ore)
        self.write("pack/renamed.json", '{"item": {"copper-ore": "red-ore", "copper-ore": "ash"}}')
        self.assertEqual(self.problems(), ['item: the key "copper-ore" is given twice'])

    def test_a_blank_line_above_a_map_is_named(self):
        self.reprise("content export platformer pack")
        self.write("pack/level.txt", b"\n" + self.read("pack/level.txt"))
        self.assertEqual(self.problems()[0], "line 1 is blank")

    def test_a_link_is_followed_and_a_broken_one_is_named(self):
        self.reprise("content export gen1 pack")
        (self.folder / "pack/dex").rename(self.folder / "shared")
        (self.folder / "pack/dex").symlink_to("../shared")
        self.reprise("content check pack")
        (self.folder / "pack/renamed.json").symlink_to("gone")
        self.fails("content check pack", "pack/renamed.json: cannot read it")


class Typed(ProgramTest):
    def test_a_team(self):
        def team(paste):
            self.write("setup", {"side1": {"paste": paste}})
            state = self.reply("new gen1-battle --seed 1 --setup setup -o a")["save"]["state"]
            members = state["battle"]["sides"][0]["team"]
            return [(m["species"], m["level"], len(m["moves"])) for m in members]

        for paste in "\ufeff" + TEAM.replace("\n", "\r"), TEAM.replace("\n-", " \r\n\r\n-"):
            self.assertEqual(team(paste), [("tauros", 55, 2), ("mr-mime", 100, 1)])
        self.write("setup", {"side1": {"paste": TEAM.replace("55", "55\nlevel: 60")}})
        self.fails("new gen1-battle --seed 1 --setup setup -o a", 'line 3: "level" is given twice')

    def test_a_script_of_commands(self):
        for n, script in enumerate(as_saved("Ada\nBob\nsave 2\nquit\n")):
            play = [PROGRAM, "play", "gen1", "--seed", "1", "--save", str(n)]
            subprocess.run(play, cwd=self.folder, input=script, capture_output=True, check=True)
            state = self.reply(f"show {n}/slot-2.save")["state"]
            self.assertEqual([state["player"], state["rival"]], ["Ada", "Bob"])

    def test_times_lengths_and_counts(self):
        self.reprise(f"new idle --seed 1 --clock {EVENING} -o a")
        for away in ("--now", "@1767299400"), ("--now", "2026-01-01 20:30 UTC"), ("--for", "PT30M"):
            self.assertEqual(self.reply("offline a", *away)["ticks"], str(30 * 600))
        self.fails("offline a --now 1767299400", "seconds or milliseconds", "@SECONDS")
        self.fails("offline a --now @1767299400000", "@ takes seconds")
        self.fails("offline a --now 2026-01-02", '"2026-01-02" is not', "T08:00:00Z")
        self.fails("offline a --for 1h30", "30 needs a unit")
        self.fails("run a --ticks 1.000", '"1.000"', "digits alone")

    def test_each_form_of_a_time(self):
        for text, time in (
            ("2026-01-01T20:00:00Z", EVENING),
            ("2026-01-01t20:00z", EVENING),
            ("2026-01-01 21:00 +0100", EVENING),
            ("2026-01-01 21:30:00.250+01:30", "2026-01-01T20:00:00.250Z"),
            ("2024-02-28T19:00:00,5-05:00", "2024-02-29T00:00:00.500Z"),
        ):
            self.assertEqual(
                self.reply("new idle --seed 1 -o a --clock", text)["save"]["epoch"], time
            )
        for text, words in (
            ("2026-01-01T20:00:00", "has no time zone"),
            ("2026-01-01 20:00", "has no time zone"),
            ("1969-12-31T23:59:59Z", "outside the years"),
            ("2026-02-29T00:00:00Z", "is not an RFC 3339 time"),
            ("2026-01-01T24:00:00Z", "is not an RFC 3339 time"),
            ("2026-01-01T20:00:00Zx", "is not an RFC 3339 time"),
            ("2026-01-01T20:00.5Z", "is not an RFC 3339 time"),
            ("2026-01-01 20:00 EST", "is not an RFC 3339 time"),
            ("2026-01-01 20:00 UTC+1", "is not an RFC 3339 time"),
            ("2026-01-120:00Z", "is not an RFC 3339 time"),
            ("01/02/2026", "is not an RFC 3339 time"),
        ):
            self.assertIn(
                words, self.reprise("new idle --seed 1 -o a --clock", text, code=2).stderr
            )

    def test_each_form_of_a_length(self):
        self.reprise("new idle --seed 1 -o a")
        ninety = "1h30m", "1.5 Hours", "1 hr 30 mins", "90 MIN", "PT1H30M", "P0DT90M", ".5h 60m"
        for text, since_1970 in (
            *((text, "01T01:30:00") for text in ninety),
            ("2.5d", "03T12:00:00"),
            ("1w1d12h", "09T12:00:00"),
            ("1 min 250ms", "01T00:01:00.250"),
        ):
            self.assertEqual(self.reply("offline a --for", text)["now"], f"1970-01-{since_1970}Z")
        for texts, words in (
            (
                ("", "h", ".h", "-1h", "8 years", "1,5h", "1:30", "PT", "inf"),
                "not a length of time",
            ),
            (("8", "0", "1 30m"), "needs a unit"),
            (("1h1h", "1h 2 hours"), "twice"),
            (("0.5ms",), "finer than a millisecond"),
            (("1M", "P1M", "P1MT1H"), "M could be months"),
        ):
            for text in texts:
                self.assertIn(words, self.reprise("offline a --for", text, code=2).stderr, text)


class Settings(ProgramTest):
    def test_a_servers_settings_key_and_tokens(self):
        token = "0123456789abcdef"
        self.reprise("keygen -o key")
        for name in "key", "key.pub":
            self.write(name, as_saved(self.read(name).decode())[1])
        self.write("tokens", as_saved(f"# Ours\n\ngame-server web {token}  # New\n")[1])
        self.write("token", as_saved(token + "\n")[0])
        settings = "tokens = tokens  # Who may call\nkey='key'\nmax_ticks = \"100\" # Few\n"
        self.write("config", as_saved(settings + "require-seals = false\n")[1])
        server = f"--server {self.serve('--config', 'config')}"
        self.fails(f"games {server}", "Bearer")
        self.reprise(f"new idle --seed 1 -o a {server} --token-file token")
        self.reprise("check-seal a --trust key.pub")
        self.reprise("new idle --seed 1 -o bare")
        self.fails(f"run bare --ticks 101 {server} --token-file token", "the 100 ticks")
        self.write("token", "\n")
        self.fails(f"games {server} --token-file token", "token: it holds no token")

    def test_a_misspelt_repeated_or_empty_setting_is_named(self):
        for settings, words in (
            ("tokns = a", '"tokns"'),
            ("max-ticks = 1\nmax_ticks = 2", "--max-ticks"),
            ("tokens =", "--tokens"),
        ):
            self.write("config", settings)
            self.fails("serve --listen 127.0.0.1:0 --store none --config config", words)
