import type { ReactNode } from 'react';
import { joinWords, splitWords } from '../../src-main/shared/shell-words';
import { changeSetting } from './change';

interface FieldProps<Value> {
  name: string;
  value: Value;
}

export function SettingRow({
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

interface TextInputProps {
  name: string;
  text: string;
  parse(this: void, text: string): unknown;
  type?: 'number';
  step?: 'any';
  placeholder?: string;
}

/** Saves on Enter or blur, and reverts to the current value if the new one is refused. */
function TextInput({ name, text, parse, ...rest }: TextInputProps): ReactNode {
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

export function TextField({ name, value }: FieldProps<string>): ReactNode {
  return <TextInput name={name} text={value} parse={String} />;
}

export function NumberField({ name, value }: FieldProps<number>): ReactNode {
  return <TextInput name={name} text={String(value)} parse={Number} type="number" step="any" />;
}

export function CommandField({
  name,
  value,
  placeholder,
}: FieldProps<string[] | null> & { placeholder: string }): ReactNode {
  return <TextInput name={name} text={joinWords(value ?? [])} parse={splitWords} placeholder={placeholder} />;
}

export function SwitchField({ name, value }: FieldProps<boolean>): ReactNode {
  return <input type="checkbox" checked={value} onChange={() => void changeSetting(name, !value)} />;
}

export function ChoiceField({
  name,
  value,
  choices,
}: FieldProps<string> & { choices: Record<string, string> }): ReactNode {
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
