// The keyboard, as the rules' `press` takes it: lower-case characters, with the arrows as w, a, s and d.
const NAMED: Record<string, string> = {
  ArrowUp: "w",
  ArrowLeft: "a",
  ArrowDown: "s",
  ArrowRight: "d",
  Enter: "\n",
};

const held = new Set<string>();
const pressed = new Set<string>();

const characterOf = ({ key }: KeyboardEvent) =>
  NAMED[key] ?? (key.length === 1 ? key.toLowerCase() : "");

addEventListener("keydown", (event) => {
  const key = characterOf(event);
  if (!key || event.repeat || event.ctrlKey || event.metaKey) return;
  held.add(key);
  pressed.add(key);
});
addEventListener("keyup", (event) => held.delete(characterOf(event)));
addEventListener("blur", () => held.clear());

/** A key that went down and up since the last call counts as held, so that no tap is lost. */
export function takeKeys(): [held: string, pressed: string] {
  const keys = [[...new Set([...held, ...pressed])].join(""), [...pressed].join("")] as const;
  pressed.clear();
  return [...keys];
}
