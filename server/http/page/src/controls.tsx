interface ChoiceProps<T extends string> {
  label: string;
  /** Each value's caption. */
  options: Record<T, string>;
  value: T;
  onChange: (value: T) => void;
}

/** Radio buttons drawn as one segmented control. */
export function Choice<T extends string>({ label, options, value, onChange }: ChoiceProps<T>) {
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {(Object.keys(options) as T[]).map((option) => (
        <label key={option}>
          <input
            type="radio"
            name={label}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {options[option]}
        </label>
      ))}
    </div>
  );
}

/** An agent and its owner. `bdi` keeps right-to-left text from reordering what stands beside it. */
export function Player({ agent, owner }: { agent: string; owner: string }) {
  return (
    <>
      <bdi class="agent">{agent}</bdi> {owner && <bdi class="owner">{owner}</bdi>}
    </>
  );
}

export function Settings({ settings }: { settings: string[] }) {
  return (
    <>
      {settings.map((setting) => (
        <bdi key={setting} class="setting">
          {setting}
        </bdi>
      ))}
    </>
  );
}
