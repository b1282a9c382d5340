// A game in seasons, small enough to work by hand, that answers the requests of docs/workers.md
// with no SDK. Tests change the next line.
const SEASON = 1;

// Each tick, which is a second, every tree bears as much as the season's number. The cap is an hour.
// Each season has its own name for the harvest, and only in the first may a player scare crows.
const HARVESTS = ["apples", "fruit", "crop"];
const harvest = HARVESTS[SEASON - 1];

function apply(state, command, server) {
  if (server !== "gift" in command) return "it is not theirs to give";
  if ("gift" in command) state[harvest] += command.gift;
  else if ("plant" in command) state.trees += command.plant;
  else if ("scare" in command && SEASON === 1) state.scarecrow = true;
  else return "there is no such command";
}

function play({ tick, until, commands = [] }, state) {
  const runTo = (end) => {
    if (SEASON > 1 && state.trees === 77 && end > tick) throw new Error("77 trees will not grow");
    state[harvest] += Math.max(end - tick, 0) * state.trees * SEASON;
    tick = Math.max(end, tick);
  };
  for (const [applied, one] of commands.entries()) {
    runTo(one.tick);
    const refusal = apply(state, JSON.parse(one.command), one.server === true);
    if (refusal) return [{ applied, refusal }, state];
  }
  runTo(until);
  return [{ applied: commands.length, ...reading(state) }, state];
}

function adopt({ fromVersion }, old) {
  if (!fromVersion) return [{}, old];
  if (old.trees === 13) return [{ refused: "13 trees are unlucky" }];
  if (old.trees === 66 && SEASON === 2) throw new Error("66 trees are too many");
  return [{}, { trees: old.trees, [harvest]: old[HARVESTS[fromVersion - 1]] }];
}

const reading = (state) => ({ cap: 3600, scores: [[harvest, String(state[harvest])]] });
const read = (_, state) => [harvest in state ? reading(state) : { refused: "no harvest" }];
const first = { trees: 1, [harvest]: 0, ...(SEASON === 1 && { scarecrow: false }) };
const about = { protocol: 1, name: "farm", rulesVersion: SEASON, clock: "always-on" };
const files = { "farm.json": `{"season": ${SEASON}}` };

const calls = {
  describe: () => [{ ...about, ticksPerSecond: 1, keyframeTicks: 3600, has: ["advance"], files }],
  load: () => [{ read: ["farm.json"] }],
  audit: () => [{}],
  start: () => [{ setup: "" }, first],
  open: read,
  read,
  play,
  issuer: ({ command }) => [{ server: (SEASON === 1 ? /gift/ : /gift|scare/).test(command) }],
  adopt,
};

export default {
  serve: () => (text) => {
    const [request, state] = text.split("\n").map((line) => JSON.parse(line));
    try {
      return calls[request.call](request, state)
        .map((part) => JSON.stringify(part))
        .join("\n");
    } catch (error) {
      return JSON.stringify({ failed: error.message });
    }
  },
  locate: () => "",
  parse: JSON.parse,
};
