// The ways in and out.
import type { ComponentProps, ReactNode } from "react";
import type { Move } from "../../../api/hall.ts";
import { Button, confirm } from "../../kit/index.ts";
import { refresh, useTask, write } from "../../server.ts";

export async function move(step: Move): Promise<void> {
  try {
    await write("hall-door", { step });
  } finally {
    await refresh("hall", "halls");
  }
}

interface MoveButtonProps extends ComponentProps<typeof Button> {
  step: Move;
  /** What to ask first. */
  question?: Parameters<typeof confirm>[0];
}

export function MoveButton({ step, question, ...props }: MoveButtonProps): ReactNode {
  const [run, busy] = useTask();
  const work = async (): Promise<void> => {
    if (!question || (await confirm(question))) await move(step);
  };
  return <Button {...props} isPending={busy} onPress={() => run(work)} />;
}
