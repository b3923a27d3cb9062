import type { ReactNode } from 'react';
import { joinWords, splitWords } from '../../src-main/shared/shell-words';
import { changeSetting } from './change';

interface Field<Value> {
  name: string;
  value: Value;
}

export function Row({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <label className="settings-row">
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
      {children}
    </label>
  );
}

interface TypedProps {
  name: string;
  text: string;
  parse(this: void, text: string): unknown;
  type?: 'number';
  placeholder?: string;
}

/** Saves on Enter or on leaving, not on each key, and shows the value in force again if the new one is refused. */
function Typed({ name, text, parse, ...rest }: TypedProps): ReactNode {
  const commit = async (field: HTMLInputElement): Promise<void> => {
    const typed = field.value.trim();
    if (typed !== text && !(await changeSetting(name, typed === '' ? undefined : parse(typed))))
      field.value = text;
  };
  return (
    <input
      {...rest}
      className="input"
      ref={(field) => {
        if (field && !field.matches(':focus')) field.value = text;
      }}
      onBlur={({ currentTarget }) => void commit(currentTarget)}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && void commit(currentTarget)}
    />
  );
}

export function TextField({ name, value }: Field<string>): ReactNode {
  return <Typed name={name} text={value} parse={String} />;
}

export function NumberField({ name, value }: Field<number>): ReactNode {
  return <Typed name={name} text={String(value)} parse={Number} type="number" />;
}

export function CommandField({
  name,
  value,
  placeholder,
}: Field<string[] | null> & { placeholder: string }): ReactNode {
  return <Typed name={name} text={joinWords(value ?? [])} parse={splitWords} placeholder={placeholder} />;
}

export function SwitchField({ name, value }: Field<boolean>): ReactNode {
  return <input type="checkbox" checked={value} onChange={() => void changeSetting(name, !value)} />;
}

export function ChoiceField({
  name,
  value,
  choices,
}: Field<string> & { choices: Record<string, string> }): ReactNode {
  return (
    <select className="input" value={value} onChange={({ target }) => void changeSetting(name, target.value)}>
      {Object.entries(choices).map(([choice, label]) => (
        <option key={choice} value={choice}>
          {label}
        </option>
      ))}
    </select>
  );
}
