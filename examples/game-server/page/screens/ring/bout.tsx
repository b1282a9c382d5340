// A bout, drawn by fighting it again from its replay, and what came of it.
import { createScene } from "@reprise/viewer/games/ring";
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from "react";
import type { Bout } from "../../../api/ring.ts";
import { fromBase64 } from "../../call.ts";
import { useHero, useSession } from "../../game/hero.ts";
import { Button, counted, Dialog, Icon, Loaded, TICK_MS } from "../../kit/index.ts";
import { Name } from "../../looks/name.tsx";
import { useCall } from "../../server.ts";

/** Of the game's own pace. */
const SPEED = 2;
const DEPARTED = "Someone long gone";

export const hasWon = (bout: Bout, player: string): boolean =>
  bout.callerWon === (bout.caller === player);

export function Rival({ bout }: { bout: Bout }): ReactNode {
  const rival = bout.caller === useSession().player ? bout.called : bout.caller;
  return rival ? <Name player={rival} /> : DEPARTED;
}

export function Upshot({ bout }: { bout: Bout }): ReactNode {
  const { catalog, session } = useHero();
  const { name } = catalog.item(bout.item);
  if (hasWon(bout, session.player)) return `You won their ${name}.`;
  if (bout.uncollected) return `You owe them your ${name}.`;
  if (bout.charged === "0") return `You lost your ${name}.`;
  return `You no longer had your ${name}, and were charged ${counted(bout.charged, "coin")}.`;
}

interface StageProps {
  replay: string;
  caller: string;
  called: string;
  isOver: boolean;
  onOver: () => void;
}

function Stage({ replay: file, caller, called, isOver, onOver }: StageProps): ReactNode {
  const { library } = useSession();
  const stage = useRef<HTMLDivElement>(null);
  const isSkipped = useEffectEvent(() => isOver);
  const end = useEffectEvent(onOver);
  useEffect(() => {
    if (!stage.current) return;
    const replay = library.openReplay(fromBase64(file));
    const game = replay.game.as("ring");
    const lastTick = Number(replay.outline().lastTick);
    game.listen("all");
    const scene = createScene(stage.current, game, { caller, called });
    const began = performance.now();
    let frame = requestAnimationFrame(function step() {
      const due = Math.floor(((performance.now() - began) * SPEED) / TICK_MS);
      replay.advance((isSkipped() ? lastTick : Math.min(due, lastTick)) - game.tick);
      scene.draw(game.takeEvents().events);
      if (game.tick >= lastTick) end();
      else frame = requestAnimationFrame(step);
    });
    return () => {
      cancelAnimationFrame(frame);
      scene.dispose();
      replay.free();
    };
    // eslint-disable-next-line react-hooks/exhaustive-deps -- It does not know of effect events.
  }, [library, file, caller, called]);
  return <div className="bout" ref={stage} />;
}

export function BoutDialog({ bout, onClose }: { bout: Bout; onClose: () => void }): ReactNode {
  const { catalog, session } = useHero();
  const [isOver, setOver] = useState(false);
  const names = { caller: bout.caller || DEPARTED, called: bout.called || DEPARTED };
  // A save brings the settlement, which would otherwise have given the end away.
  useEffect(() => {
    if (isOver) void session.sync.save();
  }, [session, isOver]);
  const actions = (
    <>
      <p className={`upshot ${hasWon(bout, session.player) ? "good" : "bad"}`} role="status">
        {isOver && (
          <>
            <Icon thing={catalog.item(bout.item)} /> <Upshot bout={bout} />
          </>
        )}
      </p>
      <Button look="primary" autoFocus onPress={isOver ? onClose : () => setOver(true)}>
        {isOver ? "Close" : "Skip to the end"}
      </Button>
    </>
  );
  const title = (
    <>
      <bdi>{names.caller}</bdi> calls out <bdi>{names.called}</bdi>
    </>
  );
  return (
    <Dialog wide title={title} onClose={onClose} actions={actions}>
      <Loaded query={useCall("bout", { number: bout.number })}>
        {({ replay }) => (
          <Stage replay={replay} {...names} isOver={isOver} onOver={() => setOver(true)} />
        )}
      </Loaded>
    </Dialog>
  );
}
