import { useId, useState, type KeyboardEvent, type ReactNode } from "react";
import { BLANK, isBlank, type Look } from "../../look.ts";
import { Button, Chips, confirm, Dialog, Loaded } from "../kit/index.ts";
import { useStore } from "../kit/store.ts";
import { useTask } from "../server.ts";
import { saveLook, useLook } from "./cache.ts";
import { Canvas } from "./canvas.tsx";
import { Draft, isSame, TOOLS } from "./draft.ts";
import { Framed, ownerOf, type Whose } from "./name.tsx";
import { Action, Tools } from "./tools.tsx";
import "./brush.css";

type BrushProps = Whose & { onClose: () => void };

const HINTS: Record<keyof typeof TOOLS, [pointer: string, keys: string]> = {
  paint: ["Paint lies over the shapes.", "Arrows move. Space paints, as does moving with Shift."],
  fill: ["Fills a patch of paint, or of bare cells.", "Arrows move, and Space fills."],
  erase: [
    "Takes off paint, and leaves the shapes.",
    "Arrows move. Space erases, as does moving with Shift.",
  ],
  shapes: [
    "Drag to move a shape, or its corner to size it.",
    "Arrows move it, and with Shift they size it.",
  ],
  backdrop: ["The colour behind everything.", ""],
};
const PREVIEWS = [52, 22];

const titleOf = (whose: Whose): string => ("hall" in whose ? "The hall's mark" : "Your likeness");

function Editor({ saved, onClose, ...whose }: BrushProps & { saved: Look }): ReactNode {
  const [[first, draft]] = useState(() => [saved, new Draft(saved)] as const);
  const { look, past, tool } = useStore(draft);
  const [run, busy] = useTask();
  const hint = useId();

  async function close(): Promise<void> {
    const body = "What you have painted since opening the brush will be lost.";
    const question = { title: "Leave without saving?", body, action: "Leave", danger: true };
    if (isSame(look, first) || (await confirm(question))) onClose();
  }

  function undoByKeys({ key, ctrlKey, metaKey }: KeyboardEvent): void {
    if (key === "z" && (ctrlKey || metaKey)) draft.undo();
  }

  const actions = (
    <>
      <Button onPress={() => void close()}>Close</Button>
      <Button
        look="primary"
        isPending={busy}
        onPress={() => run(() => saveLook(ownerOf(whose), look).then(onClose))}
      >
        Save
      </Button>
    </>
  );
  return (
    <Dialog wide title={titleOf(whose)} onClose={() => void close()} actions={actions}>
      <div className="brush" onKeyDownCapture={undoByKeys}>
        <Canvas draft={draft} hint={hint} />
        <div className="beside">
          {PREVIEWS.map((size) => (
            <Framed key={size} {...whose} size={size} look={isBlank(look) ? null : look} />
          ))}
          <Action can={past.length > 0} onPress={() => draft.undo()}>
            Undo
          </Action>
          <Action can={!isBlank(look)} onPress={() => draft.change(BLANK)}>
            Clear
          </Action>
        </div>
        <div className="tools">
          <Chips
            label="Tool"
            choices={TOOLS}
            chosen={tool}
            onChoose={(next) => draft.adjust({ tool: next })}
          />
          <Tools draft={draft} />
          <p id={hint} className="dim">
            {HINTS[tool][0]} <span className="by-keys">{HINTS[tool][1]}</span>
          </p>
        </div>
      </div>
    </Dialog>
  );
}

/** A dialog that paints the player's own look, or their hall's. */
export function Brush(props: BrushProps): ReactNode {
  const query = useLook(ownerOf(props));
  if (query.data !== undefined) return <Editor {...props} saved={query.data ?? BLANK} />;
  // To begin on a blank would be to paint over a look that has only failed to arrive.
  return (
    <Dialog
      title={titleOf(props)}
      onClose={props.onClose}
      actions={<Button onPress={props.onClose}>Close</Button>}
    >
      <Loaded query={query}>{() => null}</Loaded>
    </Dialog>
  );
}
