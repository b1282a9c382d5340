// It is compiled and never run.
import type { Library, MessagesOf, Play, SyncOptions } from "@reprise/client";
import rules from "./grove.js";

declare const library: Library;
declare const options: Pick<SyncOptions, "storage" | "transport">;

const play = library.start(rules, { seed: 1, setup: { trees: 2 } });
const named: Play<MessagesOf<typeof rules>> = library.openSave("").as(rules);
export const coins: number = play.game.state().jar.coins + named.game.state().apples;
export const untyped: Play = play;
play.send("sell");
// @ts-expect-error There is no such command.
play.send("buy");
// @ts-expect-error A script's fields have no zeros to stand for them.
play.send({});
// @ts-expect-error It is a number.
library.start(rules, { seed: 1, setup: { trees: "2" } });

const sync = await library.openSync({
  ...options,
  rules,
  tell(news) {
    if (news.kind === "opened") news.play.game.state().trees.toFixed();
  },
});
sync.send({ plant: 1 });
// @ts-expect-error It is a number.
sync.send({ plant: "1" });
