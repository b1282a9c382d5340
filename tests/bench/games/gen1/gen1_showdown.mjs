// Measures Pokemon Showdown on the kind of battle that gen1_bench.cc plays: six against six, of any
// species and moves, with random legal choices, switches among them. It prints two rates as JSON.
import console from "node:console";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import process from "node:process";

const WARM_UP_BATTLES = 30;
const TIMED_BATTLES = 60;

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("usage: gen1_showdown.mjs DIR, where DIR has @pkmn/sim installed");
  process.exit(2);
}
const { Battle, Dex, PRNG } = createRequire(resolve(folder, "index.js"))("@pkmn/sim");

const dex = Dex.forGen(1);
const original = (entries, last) =>
  entries.filter((e) => e.num >= 1 && e.num <= last && !e.isNonstandard);
const species = original(dex.species.all(), 151).map((s) => s.name);
const moves = original(dex.moves.all(), 164).map((m) => m.id);
const dice = new PRNG("1,2,3,4");

function randomTeam() {
  return Array.from({ length: 6 }, () => {
    const known = new Set();
    while (known.size < 4) known.add(dice.sample(moves));
    return { species: dice.sample(species), level: 100, moves: [...known] };
  });
}

function randomChoice(side) {
  const request = side.activeRequest;
  if (!request || request.wait) return "";
  const bench = side.pokemon.flatMap((p, i) => (i > 0 && p.hp > 0 ? [`switch ${i + 1}`] : []));
  if (request.forceSwitch) return dice.sample(bench);
  const [active] = request.active;
  const usable = active.moves.flatMap((m, i) => (m.disabled ? [] : [`move ${i + 1}`]));
  const attacks = usable.length > 0 ? usable : ["move 1"];
  return dice.sample(active.trapped || side.active[0].trapped ? attacks : [...attacks, ...bench]);
}

function measure(count) {
  const teams = Array.from({ length: count }, () => [randomTeam(), randomTeam()]);
  const start = process.cpuUsage();
  let turns = 0;
  for (const [i, [first, second]] of teams.entries()) {
    const battle = new Battle({
      formatid: "gen1customgame",
      seed: `1,2,3,${i}`,
      p1: { name: "One", team: first },
      p2: { name: "Two", team: second },
    });
    while (!battle.ended) battle.makeChoices(...battle.sides.map(randomChoice));
    turns += battle.turn;
  }
  const { user, system } = process.cpuUsage(start);
  const seconds = (user + system) / 1e6;
  return { battles: count / seconds, turns: turns / seconds };
}

measure(WARM_UP_BATTLES);
console.log(JSON.stringify(measure(TIMED_BATTLES)));
