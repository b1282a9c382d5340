import { useState, type ReactNode } from "react";
import { Button, Form, sentence, TextField } from "../kit/index.ts";
import { call } from "../server.ts";
import { Calm } from "./calm.tsx";

/** Signing in and up. */
export function Gate({ admit }: { admit: (name: string) => void }): ReactNode {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const [error, setError] = useState("");
  const [busy, setBusy] = useState(false);

  function enter(action: "sign-in" | "sign-up"): void {
    if (busy) return;
    if (!name.trim() || !password) return setError("Give a name and a password.");
    setBusy(true);
    call(action, { name: name.trim(), password }).then(
      (account) => admit(account.name),
      (failure: unknown) => {
        setError(sentence(failure));
        setBusy(false);
      },
    );
  }

  const form = (
    <Form className="card" onSubmit={() => enter("sign-in")}>
      <TextField label="Name" value={name} onChange={setName} autoComplete="username" autoFocus />
      <TextField
        label="Password"
        type="password"
        value={password}
        onChange={setPassword}
        autoComplete="current-password"
      />
      <p className="bad" role="alert">
        {error}
      </p>
      <Button look="primary" type="submit" isPending={busy}>
        Sign in
      </Button>
      <Button onPress={() => enter("sign-up")} isPending={busy}>
        Create an account
      </Button>
    </Form>
  );
  return (
    <Calm title="The Hill" more={form}>
      Gather, craft and fight. Your hero works on while you are away.
    </Calm>
  );
}
