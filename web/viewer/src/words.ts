// Numbers and ids as a person reads them.

const grouped = new Intl.NumberFormat("en");
const shortened = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** A string is a 64-bit number, and keeps all its digits. */
export function count(value: number | string): string {
  return grouped.format(typeof value === "string" ? BigInt(value) : value);
}

/** "1 coin", "1,200 coins". */
export function counted(figure: number | string, one: string, many = `${one}s`): string {
  return `${count(figure)} ${Number(figure) === 1 ? one : many}`;
}

/** Exact below 10,000, and then as 12.3K. */
export function shortCount(value: number | string): string {
  return Math.abs(Number(value)) < 10_000 ? count(value) : shortened.format(Number(value));
}

/** As 1:05, 2:01:05 or 3d 2:01:05. */
export function clock(seconds: number): string {
  const whole = Math.floor(seconds);
  const [days, hours] = [Math.floor(whole / 86_400), Math.floor(whole / 3600) % 24];
  const two = (value: number): string => String(value).padStart(2, "0");
  const minutes = Math.floor(whole / 60) % 60;
  if (whole < 3600) return `${minutes}:${two(whole % 60)}`;
  return `${days > 0 ? `${days}d ` : ""}${hours}:${two(minutes)}:${two(whole % 60)}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** "copper-ore" as "Copper ore", for an id that has no name. */
export function spelt(id: string): string {
  return capitalised(id.replace(/[-_]/g, " "));
}

/** "AILMENT_SLEEP" as "sleep". It suits an enum whose own name is one word. */
export function enumWords(value: string): string {
  return value
    .slice(value.indexOf("_") + 1)
    .toLowerCase()
    .replaceAll("_", " ");
}

export function messageOf(error: unknown): string {
  return capitalised(error instanceof Error ? error.message : String(error));
}
