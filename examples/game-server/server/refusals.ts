// The service words its refusals for whoever wrote the call. Those that a player can meet at the
// wheel or a hall's door are reworded here.

const REWORDED: [RegExp, string][] = [
  [/^bets on round \d+ have closed$/, "Bets have closed. The next round opens in a moment."],
  [/^round \d+ has not opened$/, "That round has not opened."],
  [/^".*" is in debt$/s, "Pay your debt first."],
  [/^".*" must first pay back .*$/s, "Pay your debt first."],
  [/^".*" has ([\d,]+) chips$/s, "You have only $1 chips."],
  [/^".*" has too much news of halls .*$/s, "That is too much coming and going. Try again later."],
  [/^name: /, ""],
];

export function plainly(refusal: string): string {
  const found = REWORDED.find(([pattern]) => pattern.test(refusal));
  return found ? refusal.replace(...found) : refusal;
}
