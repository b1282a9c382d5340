// What the player presses and types into. React Aria gives each its keyboard, touch and labels.
import { use, useEffect, type ReactNode } from "react";
import * as aria from "react-aria-components";
import { count } from "./words.ts";

interface ButtonProps extends Omit<aria.ButtonProps, "className"> {
  look?: "primary" | "danger" | "quiet";
  className?: string;
}

export function Button({ look, className = "", ...props }: ButtonProps): ReactNode {
  return <aria.Button {...props} className={`button ${className}`} data-look={look} />;
}

interface ChipsProps<Key extends string> {
  label: string;
  /** The words on each chip, by its key. */
  choices: Record<Key, ReactNode>;
  chosen: Key | undefined;
  onChoose: (key: Key) => void;
}

/** One of a few. */
export function Chips<Key extends string>(props: ChipsProps<Key>): ReactNode {
  const { label, choices, chosen, onChoose } = props;
  return (
    <div className="chips" role="group" aria-label={label}>
      {(Object.keys(choices) as Key[]).map((key) => (
        <aria.ToggleButton key={key} isSelected={key === chosen} onChange={() => onChoose(key)}>
          {choices[key]}
        </aria.ToggleButton>
      ))}
    </div>
  );
}

export function Switch({
  children,
  ...props
}: aria.SwitchProps & { children: ReactNode }): ReactNode {
  return (
    <aria.Switch {...props} className="switch">
      <i />
      {children}
    </aria.Switch>
  );
}

interface TextFieldProps extends aria.TextFieldProps {
  label: string;
  /** Shown in the empty field, and then the label is only read out. */
  placeholder?: string;
}

export function TextField({ label, placeholder, ...props }: TextFieldProps): ReactNode {
  return (
    <aria.TextField {...props} className="field">
      <aria.Label className={placeholder ? "unseen" : ""}>{label}</aria.Label>
      <aria.Input placeholder={placeholder} autoCapitalize={placeholder ? undefined : "off"} />
    </aria.TextField>
  );
}

interface QuantityProps {
  label: string;
  value: number;
  onChange: (value: number) => void;
  /** If given, there is a button for it. More is shown as a mistake, and stops a `Form`. */
  most?: number;
}

/** React Aria waits until the field is left, and a button would meanwhile show the old price. */
function QuantityInput({ value, onChange }: Pick<QuantityProps, "value" | "onChange">): ReactNode {
  const { numberValue = NaN, maxValue = Infinity } = use(aria.NumberFieldStateContext) ?? {};
  const typed = Math.min(numberValue, maxValue);
  useEffect(() => {
    if (typed >= 1 && typed !== value) onChange(typed);
  }, [typed, value, onChange]);
  return <aria.Input />;
}

const WHOLE = { maximumFractionDigits: 0 };

/** A whole number from 1. */
export function Quantity({ label, value, onChange, most }: QuantityProps): ReactNode {
  // It is never cut to fit, or a slip of the finger would spend everything.
  const isOver = !!most && value > most;
  return (
    <aria.NumberField
      className="field"
      value={value}
      onChange={(typed) => onChange(typed || 1)}
      minValue={1}
      maxValue={Number.MAX_SAFE_INTEGER}
      isInvalid={isOver}
      step={1}
      formatOptions={WHOLE}
      isWheelDisabled
    >
      <aria.Label>{label}</aria.Label>
      <aria.FieldError className="mistake bad">
        <span role="alert">At most {count(most ?? 0)}</span>
      </aria.FieldError>
      <div className="quantity">
        <Button slot="decrement">−</Button>
        <QuantityInput value={value} onChange={onChange} />
        <Button slot="increment" isDisabled={value >= (most ?? Infinity)}>
          +
        </Button>
        {most !== undefined && (
          <Button slot={null} onPress={() => onChange(Math.max(1, most))}>
            All
          </Button>
        )}
      </div>
    </aria.NumberField>
  );
}

interface FormProps {
  onSubmit: () => void;
  className?: string;
  children: ReactNode;
}

/** Enter in a field, or a `<Button type="submit">`, submits it. */
export function Form({ onSubmit, className = "stack", children }: FormProps): ReactNode {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}
