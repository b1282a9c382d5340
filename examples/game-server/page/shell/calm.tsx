import type { ReactNode } from "react";
import hill from "../hill.svg";
import { Button } from "../kit/index.ts";
import "./calm.css";

interface CalmProps {
  title: string;
  /** The words on a button that loads the page again. */
  action?: string;
  children: ReactNode;
  /** Under the words. */
  more?: ReactNode;
}

/** A whole page that says one thing. */
export function Calm({ title, action, children, more }: CalmProps): ReactNode {
  return (
    <main className="calm stack">
      <img src={hill} alt="" width={88} height={88} />
      <h1>{title}</h1>
      <p className="dim">{children}</p>
      {more}
      {action && (
        <Button look="primary" autoFocus onPress={() => location.reload()}>
          {action}
        </Button>
      )}
    </main>
  );
}
