"""Auditing many cases."""
import csv
import io
import json
import os
import signal
import subprocess

from program import PROGRAM, ProgramTest

HUGE_RECORD = b"\x89RPL\r\n\x1a\n\xff\xff\xff\xff\x0f"  # It declares 4 GiB.


def numbers(value, path=""):
    """Yields the path, the holder and the key of each number under a JSON object."""
    for key, item in value.items():
        if isinstance(item, dict):
            yield from numbers(item, f"{path}{key}.")
        elif str(item).isdigit():
            yield path + key, value, key


class Audit(ProgramTest):
    def claims(self, name, claims):
        top = "../" * name.count("/")
        line = {"save": top + "start.save", "log": top + "log.jsonl"}
        self.write(name, "".join(json.dumps({**line, "claim": c}) + "\n" for c in claims))

    def test_10000_honest_and_100_forged_cases_with_three_bad_files(self):
        self.mine()
        for seed in range(10):
            self.reprise(f"new ring --seed {seed} -o bout")
            self.reprise(f"run bout --ticks 600 --replay bout{seed}")
        (self.folder / "cases").mkdir()
        for n in range(9000):
            os.link(self.folder / f"bout{n % 10}", self.folder / f"cases/{n}.replay")
        self.write("cases/empty.replay", b"")
        self.write("cases/torn.replay", self.read("run.replay")[:-20])
        self.write("cases/huge.replay", HUGE_RECORD)

        save = json.loads(self.read("end.json"))
        places = list(numbers(save["state"]))
        forged = {}
        for n in range(100):
            path, holder, key = places[n % len(places)]
            true = holder[key]
            holder[key] = int(true) + 1 + n
            self.write(f"cases/claims/{n}.json", save)
            forged[n] = path, str(holder[key]), str(true)
            holder[key] = true
        self.reprise("run end.json --ticks 0 -o end.save")
        claims = [f"{n}.json" for n in range(100)] + ["../../end.save"] * 1000
        self.claims("cases/claims/manifest.jsonl", claims)

        *found, last = self.lines("audit cases", code=2)
        totals = last["totals"]
        counts = [totals[k] for k in ("accepted", "rejected", "errors")]
        self.assertEqual(counts, [10000, 100, 3])
        self.assertEqual(sum(totals["byField"].values()), 100)
        by_name = {finding["name"]: finding for finding in found}
        for n, expected in forged.items():
            finding = by_name[f"cases/claims/manifest.jsonl:{n + 1}"]
            path = finding["field"].replace("[", ".").replace("]", "")
            self.assertEqual((path, finding["claimed"], finding["simulated"]), expected)
        for name, cause in ("empty", "empty"), ("torn", "truncated"), ("huge", "past"):
            self.assertIn(cause, by_name[f"cases/{name}.replay"]["message"])

    def test_threads_and_servers_give_one_report(self):
        self.mine()
        self.claims("m/manifest.jsonl", ["../end.json", "../start.save", "gone"] * 40)
        audit = "audit m run.replay"
        report = self.lines(audit, "--threads", "1", code=2)
        self.assertEqual(report[-1]["totals"]["errors"], 40)
        self.assertEqual(self.lines(audit, "--threads", "5", code=2), report)
        servers = "--server", self.serve(), "--server", self.serve()
        self.assertEqual(self.lines(audit, *servers, code=2), report)

    def test_a_manifest_tests_the_clock_when_it_gives_one(self):
        self.mine()
        line = {"save": "start.save", "log": "log.jsonl", "claim": "end.json"}
        times = "2026-01-01 20:05 UTC", "2026-01-01T20:01:00Z"
        lines = [json.dumps({**line, "now": now}) for now in times]
        self.write("m.jsonl", "\r\n".join(lines + ["{oops"]).encode("utf-8-sig"))
        verdicts = [f.get("verdict") for f in self.lines("audit m.jsonl", code=2)]
        self.assertEqual(verdicts, ["accepted", "ahead-of-clock", "error", None])

    def test_no_file_beside_a_manifest_is_passed_over_in_silence(self):
        self.mine()
        self.write("m/honest.json", self.read("end.json"))
        self.claims("m/manifest.jsonl", ["honest.json"])
        self.write("m/forged.json", self.read("start.save"))
        self.claims("m/manifest-2.jsonl", ["forged.json"])
        self.write("m/manifest-3.jsonl", "\n")
        self.write("m/manifest-4.jsonl", {"clam": "honest.json"})
        self.write("m/zeros.replay", bytes(100))
        self.write("m/manifesto.jsonl", self.read("log.jsonl"))
        *found, last = self.lines("audit m", code=2)
        self.assertEqual(
            [(finding["name"], finding["verdict"]) for finding in found],
            [
                ("m/manifest-2.jsonl:1", "mismatch"),
                ("m/manifest-3.jsonl", "error"),
                ("m/manifest-4.jsonl:1", "error"),
                ("m/manifest.jsonl:1", "accepted"),
                ("m/zeros.replay", "error"),
            ],
        )
        self.assertEqual(last["totals"]["unjudgedFiles"], 1)
        told = self.reprise("audit m end.json --csv a.csv --jsonl a.jsonl", code=2).stdout
        for words in (
            "the manifest is empty",
            'a manifest\'s line has no key "clam"',
            "a manifest's name must end in .jsonl",
            "1 file that no manifest names, such as m/manifesto.jsonl",
        ):
            self.assertIn(words, told)
        for name in "a.csv", "a.jsonl":
            self.assertEqual((self.folder / name).stat().st_mode & 0o077, 0)

    def test_an_interrupted_audit_resumes(self):
        self.mine()
        self.claims("m/manifest.jsonl", ["../start.save"] * 5000)
        audit = "audit m --jsonl report"
        # It fills the pipe with its first findings and waits, so it cannot end first.
        with subprocess.Popen(
            [PROGRAM, *audit.split()],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as running:
            running.stdout.read(1)
            running.send_signal(signal.SIGINT)
            self.assertIn(b"--resume", running.communicate()[1])
        self.assertEqual(running.returncode, 2)

        # A mark shows that earlier findings are kept, and a torn line that one is not.
        marked = self.read("report").replace(b"mismatch", b"marked", 1)
        self.assertLess(marked.count(b"\n"), 5000)
        self.write("report", marked[:-9])
        totals = self.lines(audit, "--resume", code=1)[-1]["totals"]
        self.assertEqual(totals["byVerdict"], {"mismatch": 4999, "marked": 1})
        resumed = self.read("report").replace(b"marked", b"mismatch")
        self.reprise(audit, code=1)
        self.assertEqual(resumed, self.read("report"))
        self.fails("audit run.replay --jsonl report --resume", "cases have changed")

    def test_reports_are_safe_from_names_and_values(self):
        self.mine()
        with self.editing("end.json") as save:
            save["state"]["name"] = "<script>alert(1)</script>"
        self.claims("m/manifest.jsonl", ["../end.json"])
        names = ['=HYPERLINK("x"),y', "<img src=x>", "\x1b[2J\nclear"]
        for name in names:
            self.write(name, b"")
        done = self.reprise("audit m --csv out.csv --html out.html", *names, code=2)
        self.assertNotIn("\x1b", done.stdout)
        rows = list(csv.DictReader(io.StringIO(self.read("out.csv").decode())))
        self.assertEqual([row["verdict"] for row in rows], ["mismatch"] + ["error"] * 3)
        self.assertEqual(rows[1]["name"], "'" + names[0])
        page = self.read("out.html").decode()
        self.assertIn("&lt;script&gt;alert(1)", page)
        self.assertIn('class="bar"', page)
        for markup in "<script", "<img", "http:", "https:":
            self.assertNotIn(markup, page)
