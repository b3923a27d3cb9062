import { useEffect, useState, type ReactNode } from 'react';

/** Indeterminate progress, with the elapsed time and a Cancel button. */
export function Progress({ label, onCancel }: { label: string; onCancel: () => void }): ReactNode {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((passed) => passed + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <div className="work-progress">
      <span className="work-spinner" role="progressbar" aria-label={label} />
      <span className="work-label">{label}…</span>
      {seconds > 0 && <span>{seconds} s</span>}
      <button type="button" className="button" onClick={onCancel}>
        Cancel
      </button>
    </div>
  );
}
