// A grid of things to choose from, and the details of the one that is chosen.
import { useState, useSyncExternalStore, type ReactNode } from "react";
import * as aria from "react-aria-components";
import { Button } from "./controls.tsx";
import { Dialog } from "./dialog.tsx";
import { Icon, type Thing } from "./icon.tsx";
import { Card } from "./layout.tsx";
import "./tiles.css";

/** Every id that has been given, in the order first seen, so that no row ever moves. */
export function useSteady(ids: string[]): string[] {
  const [seen, setSeen] = useState(ids);
  const fresh = ids.filter((id) => !seen.includes(id));
  if (fresh.length > 0) setSeen([...seen, ...fresh]);
  return seen;
}

export interface Tile {
  id: string;
  thing?: Thing;
  name: string;
  note: string;
  isFaded?: boolean;
}

interface TilesProps {
  label: string;
  tiles: Tile[];
  chosen: string | undefined;
  onChoose: (id: string | undefined) => void;
}

/** One stop for Tab, within which the arrow keys move. */
export function Tiles({ label, tiles, chosen, onChoose }: TilesProps): ReactNode {
  return (
    <aria.ListBox
      className="tiles"
      aria-label={label}
      layout="grid"
      selectionMode="single"
      selectedKeys={chosen ? [chosen] : []}
      onSelectionChange={(keys) => onChoose([...keys][0] as string | undefined)}
    >
      {tiles.map(({ id, thing, name, note, isFaded }) => (
        <aria.ListBoxItem key={id} id={id} textValue={name} className={isFaded ? "faded" : ""}>
          {thing ? <Icon thing={thing} /> : <span className="vacant" />}
          <bdi>{name}</bdi> <small>{note}</small>
        </aria.ListBoxItem>
      ))}
    </aria.ListBox>
  );
}

/** Where `.columns` become one. */
const oneColumn = matchMedia("(width < 1050px)");

function followWidth(listener: () => void): () => void {
  oneColumn.addEventListener("change", listener);
  return () => oneColumn.removeEventListener("change", listener);
}

interface DetailsProps {
  title: string;
  /** Shown in the card while there are no children. */
  hint: string;
  onClose: () => void;
  children: ReactNode;
}

/** A card beside the tiles or, where there is no room for one, a dialog over them. */
export function Details({ title, hint, onClose, children }: DetailsProps): ReactNode {
  if (!useSyncExternalStore(followWidth, () => oneColumn.matches)) {
    return (
      <Card title={title} className="details">
        {children || <p className="empty">{hint}</p>}
      </Card>
    );
  }
  return (
    children && (
      <Dialog title={title} onClose={onClose} actions={<Button onPress={onClose}>Close</Button>}>
        {children}
      </Dialog>
    )
  );
}
