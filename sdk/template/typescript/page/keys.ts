// The keyboard, as the rules' `press` takes it: lower-case characters, with the arrows as w, a, s and d.
const NAMED: Record<string, string> = {
  ArrowUp: "w",
  ArrowLeft: "a",
  ArrowDown: "s",
  ArrowRight: "d",
  Enter: "\n",
};

const down = new Set<string>();
const strokes: { key: string; repeat: boolean }[] = [];

const characterOf = ({ key }: KeyboardEvent) =>
  NAMED[key] ?? (key.length === 1 ? key.toLowerCase() : "");

addEventListener("keydown", (event) => {
  const key = characterOf(event);
  if (!key || event.ctrlKey || event.metaKey) return;
  down.add(key);
  strokes.push({ key, repeat: event.repeat });
});
addEventListener("keyup", (event) => down.delete(characterOf(event)));
addEventListener("blur", () => down.clear());

/** For turns: each key since the last call, in order, and again while it is held. */
export const takeStrokes = (): string[] => strokes.splice(0).map(({ key }) => key);

/** For a tick. A key that went down and up since the last counts as held, so no tap is lost. */
export function takeKeys(): [held: string, pressed: string] {
  const pressed = strokes.splice(0).flatMap(({ key, repeat }) => (repeat ? [] : [key]));
  return [[...new Set([...down, ...pressed])].join(""), [...new Set(pressed)].join("")];
}
