import type { ReactNode } from "react";
import { Dialog } from "../kit/index.ts";
import type { Whose } from "./name.tsx";

/** A dialog that paints the player's own look, or their hall's. */
export function Brush({ onClose }: Whose & { onClose: () => void }): ReactNode {
  return (
    <Dialog title="The brush" onClose={onClose}>
      {null}
    </Dialog>
  );
}
