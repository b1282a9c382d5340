import { useState, type ReactNode } from "react";
import { Button } from "./controls.tsx";

/**
 * Goes to and fro in a list that comes a page at a time. Gives the token to ask with, and draws the
 * buttons, given the `next` of the reply.
 */
export function usePages(): [page: string, buttons: (next?: string) => ReactNode] {
  const [tokens, setTokens] = useState<string[]>([]);
  // A pending button keeps the focus, which a disabled one would drop.
  const buttons = (next?: string): ReactNode =>
    (tokens.length > 0 || Boolean(next)) && (
      <div className="inline">
        <Button isPending={tokens.length === 0} onPress={() => setTokens(tokens.slice(0, -1))}>
          Previous
        </Button>
        <Button isPending={!next} onPress={() => next && setTokens([...tokens, next])}>
          Next
        </Button>
      </div>
    );
  return [tokens.at(-1) ?? "", buttons];
}
