// Node's fetch does not read files.
export { readFile as readUrl } from "node:fs/promises";
