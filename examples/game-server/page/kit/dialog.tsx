import type { ReactNode } from "react";
import * as aria from "react-aria-components";
import { Button } from "./controls.tsx";
import { Store, useStore } from "./store.ts";

interface DialogProps {
  title: ReactNode;
  /** Called at Escape or a press outside. Left out, only its actions end it. */
  onClose?: () => void;
  /** Buttons, which stay in view while the rest scrolls. */
  actions?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

/** It is open for as long as it is drawn. */
export function Dialog({ title, onClose, actions, wide, children }: DialogProps): ReactNode {
  return (
    <aria.ModalOverlay className="veil" isOpen isDismissable onOpenChange={() => onClose?.()}>
      <aria.Modal className={wide ? "modal wide" : "modal"}>
        <aria.Dialog className="dialog">
          <aria.Heading slot="title">{title}</aria.Heading>
          {/* A stop for Tab, or the keys could not scroll one that holds no control. */}
          <div className="body stack" tabIndex={0}>
            {children}
          </div>
          {actions && <footer>{actions}</footer>}
        </aria.Dialog>
      </aria.Modal>
    </aria.ModalOverlay>
  );
}

interface Question {
  title: ReactNode;
  /** What it will cost. */
  body: ReactNode;
  /** The words on the button that goes ahead. */
  action: string;
  /** It cannot be undone. */
  danger?: boolean;
}

const asked = new Store<(Question & { answer: (yes: boolean) => void }) | undefined>(undefined);

/** Asks first. The focus begins on Cancel, so that a second press of Enter costs nothing. */
export function confirm(question: Question): Promise<boolean> {
  asked.get()?.answer(false);
  return new Promise((resolve) => {
    const answer = (yes: boolean): void => {
      asked.set(undefined);
      resolve(yes);
    };
    asked.set({ ...question, answer });
  });
}

/** Drawn once, for `confirm`. */
export function Confirmation(): ReactNode {
  const question = useStore(asked);
  if (!question) return null;
  const { title, body, action, danger, answer } = question;
  const actions = (
    <>
      <Button autoFocus onPress={() => answer(false)}>
        Cancel
      </Button>
      <Button look={danger ? "danger" : "primary"} onPress={() => answer(true)}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={() => answer(false)} actions={actions}>
      <div>{body}</div>
    </Dialog>
  );
}
