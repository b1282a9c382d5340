// The controls beside the brush's picture.
import { memo, type ReactNode } from "react";
import * as aria from "react-aria-components";
import { BLANK, MOST_SHAPES, PALETTE, SHAPE_KINDS, type Shape } from "../../look.ts";
import { Button, Switch } from "../kit/index.ts";
import { useStore } from "../kit/store.ts";
import { turned, type Draft } from "./draft.ts";
import { Picture } from "./picture.tsx";

const SHAPE_NAMES = { disc: "disc", box: "box", tri: "triangle", diamond: "diamond", line: "line" };

interface ActionProps {
  onPress: () => void;
  can: boolean;
  label?: string;
  children: ReactNode;
}

/** A button that keeps the focus when its own press leaves it nothing to do. */
export function Action({ onPress, can, label, children }: ActionProps): ReactNode {
  return (
    <Button aria-label={label} aria-disabled={!can} onPress={() => can && onPress()}>
      {children}
    </Button>
  );
}

interface TilesProps {
  label: string;
  tiles: { name: string; drawn: ReactNode }[];
  chosen: number | null | undefined;
  onChoose: (place: number) => void;
}

/** One of many small squares. They are one stop for Tab, and the arrows move among them. */
function Tiles({ label, tiles, chosen, onChoose }: TilesProps): ReactNode {
  return (
    <aria.ListBox
      className="swatches"
      aria-label={label}
      layout="grid"
      selectionMode="single"
      disallowEmptySelection
      selectedKeys={typeof chosen === "number" ? [chosen] : []}
      onSelectionChange={(keys) => onChoose(Number([...keys][0]))}
    >
      {tiles.map(({ name, drawn }, i) => (
        <aria.ListBoxItem key={i} id={i} textValue={name} aria-label={name}>
          <span title={name}>{drawn}</span>
        </aria.ListBoxItem>
      ))}
    </aria.ListBox>
  );
}

const alone = (shape: Shape): ReactNode => <Picture look={{ ...BLANK, shapes: [shape] }} />;

const COLOURS = PALETTE.map(({ name }, bg) => ({
  name,
  drawn: <Picture look={{ ...BLANK, bg }} />,
}));

function Shapes({ draft }: { draft: Draft }): ReactNode {
  const { look, chosen, colour } = useStore(draft);
  const { length } = look.shapes;
  const stack = look.shapes.map((shape) => ({
    name: `${PALETTE[shape.c]?.name ?? ""} ${SHAPE_NAMES[shape.k]}`,
    drawn: alone(shape),
  }));
  return (
    <>
      <div className="inline adders">
        <span className="dim">Add</span>
        {SHAPE_KINDS.map((k) => (
          <Action
            key={k}
            label={`Add a ${SHAPE_NAMES[k]}`}
            can={length < MOST_SHAPES}
            onPress={() => draft.add(k)}
          >
            {alone({ k, x: 1, y: 1, w: 14, h: 14, c: colour, r: 0 })}
          </Action>
        ))}
        <small className="dim">
          {length} of {MOST_SHAPES}
        </small>
      </div>
      <div className="inline">
        <Action can={length > 0} onPress={() => draft.reshape(turned)}>
          Turn
        </Action>
        <Action can={chosen > 0} onPress={() => draft.raise(-1)}>
          Lower
        </Action>
        <Action can={chosen < length - 1} onPress={() => draft.raise(1)}>
          Raise
        </Action>
        <Action can={length > 0} label="Press into the paint" onPress={() => draft.press()}>
          Press
        </Action>
        <Action can={length > 0} onPress={() => draft.remove()}>
          Remove
        </Action>
      </div>
      {length > 0 && (
        <Tiles
          label="Shapes, from the lowest"
          tiles={stack}
          chosen={chosen}
          onChoose={(place) => draft.adjust({ chosen: place })}
        />
      )}
    </>
  );
}

/** The colours, and whatever else goes with the tool in hand. */
export const Tools = memo(function Tools({ draft }: { draft: Draft }): ReactNode {
  const { look, tool, colour, mirror } = useStore(draft);
  const shown =
    tool === "backdrop" ? look.bg : ((tool === "shapes" ? draft.shape?.c : null) ?? colour);
  return (
    <>
      <Tiles
        label="Colours"
        tiles={COLOURS}
        chosen={tool === "erase" ? null : shown}
        onChoose={(c) => draft.dip(c)}
      />
      {tool === "shapes" ? (
        <Shapes draft={draft} />
      ) : tool === "backdrop" ? (
        <Action can={look.bg !== null} onPress={() => draft.change({ bg: null })}>
          No backdrop
        </Action>
      ) : (
        <Switch isSelected={mirror} onChange={(on) => draft.adjust({ mirror: on })}>
          Mirror
        </Switch>
      )}
    </>
  );
});
