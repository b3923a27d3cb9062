// Keeps repairs from looping or flooding the log: a second observation confirms a fault, a budget with
// backoff limits attempts, and all the repeats of a fault share one record.
import type { Drift, Incident } from '../drift';
import { emit, scheduleObservation, generateId, type Step } from '../step';
import { CONFIRM_MS, hasLasted } from './delays';

export const REPAIR_BUDGET = 5;
const FIRST_BACKOFF_MS = 100;
/** After this long without the fault, its record closes and its budget is reset. */
export const QUIET_MS = 10_000;
const MAX_BACKOFF_MS = 600_000;

export type Finding = Pick<Drift, 'kind' | 'window' | 'nativeId' | 'expected' | 'observed'>;

interface Repair {
  /** Makes attempt number `attempt`, from 1, and returns what it did. */
  repair(attempt: number): string;
  /** Called in place of `repair` while the budget is spent. */
  onGiveUp?(): void;
}

/** For a difference that is intentional. */
interface Adoption {
  /** Updates the model. Returns what it did, or null if that is not worth a record. */
  adopt(): string | null;
}

export type Fault = Finding &
  (Repair | Adoption) & {
    /** How long it must last, if not `CONFIRM_MS`. With 0, one observation is enough. */
    confirmMs?: number;
  };

/** Whether a window, or with null the pool, is in a state that shows its repairs to have worked. */
type IsHealthy = (window: string | null) => boolean;

function incidentKey({ kind, window }: Finding): string {
  return `${kind} ${window ?? 'pool'}`;
}

function unconfirmedKey({ kind, window, nativeId }: Finding): string {
  return `${kind} ${window} ${nativeId}`;
}

/** When the fault was first observed in its current form. */
export function unconfirmedSince({ state: { reconciler } }: Step, finding: Finding): number {
  const earlier = reconciler.unconfirmed[unconfirmedKey(finding)];
  return earlier?.evidence === JSON.stringify(finding.observed) ? earlier.since : reconciler.observedAt;
}

/** Acts on all that one observation found. */
export function handleFaults(step: Step, faults: Fault[], isHealthy: IsHealthy): void {
  const { reconciler } = step.state;
  reviewIncidents(step, new Set(faults.map(incidentKey)), isHealthy);
  const unconfirmed: typeof reconciler.unconfirmed = {};
  for (const fault of faults) {
    const since = unconfirmedSince(step, fault);
    const confirmed = hasLasted(step, since, fault.confirmMs ?? CONFIRM_MS);
    const handled = confirmed && ('adopt' in fault ? adopt(step, fault) : tryRepair(step, fault));
    if (!handled) unconfirmed[unconfirmedKey(fault)] = { since, evidence: JSON.stringify(fault.observed) };
  }
  if (Object.keys({ ...reconciler.unconfirmed, ...unconfirmed }).length > 0)
    reconciler.unconfirmed = unconfirmed;
}

/** Marks the repairs that have worked, and removes the incidents that have not recurred. */
function reviewIncidents(step: Step, present: Set<string>, isHealthy: IsHealthy): void {
  const { incidents } = step.state.reconciler;
  for (const [key, incident] of Object.entries(incidents)) {
    const { outcome, window } = incident.drift;
    if (present.has(key) && (outcome === 'pending' || outcome === 'gave-up')) incident.lastSeenAt = step.now;
    else if (outcome === 'pending') {
      if (isHealthy(window)) publish(step, incident, { outcome: 'repaired' });
    } else if (step.now - incident.lastSeenAt > QUIET_MS) delete incidents[key];
  }
}

function adopt(step: Step, fault: Finding & Adoption): true {
  const action = fault.adopt();
  const key = `${incidentKey(fault)} adopted`;
  if (action) record(step, key, fault, { severity: 'info', action, outcome: 'adopted' });
  return true;
}

/** Returns false when the fault has to wait for its backoff or its budget. */
function tryRepair(step: Step, fault: Finding & Repair): boolean {
  const incident = step.state.reconciler.incidents[incidentKey(fault)];
  // The spares share one budget, and those that are repaired together share one attempt.
  if (incident && incident.lastAttemptAt !== step.now) {
    const exhausted = incident.attempts >= REPAIR_BUDGET;
    const wait = incident.lastAttemptAt + backoffOf(incident) - step.now;
    if (wait > 0) {
      if (exhausted) giveUp(step, incident, fault);
      scheduleObservation(step, wait);
      return false;
    }
    if (exhausted) Object.assign(incident, { attempts: 0, exhaustedCount: incident.exhaustedCount + 1 });
  }
  recordRepair(step, fault.repair((incident?.attempts ?? 0) + 1), fault);
  return true;
}

function backoffOf({ attempts, exhaustedCount }: Incident): number {
  if (attempts < REPAIR_BUDGET) return FIRST_BACKOFF_MS * 2 ** (attempts - 1);
  return Math.min(MAX_BACKOFF_MS, QUIET_MS * 2 ** exhaustedCount);
}

function giveUp(step: Step, incident: Incident, fault: Finding & Repair): void {
  fault.onGiveUp?.();
  incident.lastSeenAt = step.now;
  if (incident.drift.outcome === 'gave-up') return;
  const { expected, observed } = fault;
  const action = `stopped after ${REPAIR_BUDGET} attempts`;
  publish(step, incident, { severity: 'error', action, outcome: 'gave-up', expected, observed });
}

export function recordRepair(step: Step, action: string, finding: Finding): void {
  const resolution = { severity: 'warn', action, outcome: 'pending' } as const;
  const incident = record(step, incidentKey(finding), finding, resolution);
  if (incident.attempts === 0 || incident.lastAttemptAt !== step.now) incident.attempts += 1;
  incident.lastAttemptAt = step.now;
  scheduleObservation(step, CONFIRM_MS);
}

function record(
  step: Step,
  key: string,
  { kind, window, nativeId, expected, observed }: Finding,
  resolution: Pick<Drift, 'severity' | 'action' | 'outcome'>,
): Incident {
  const { incidents } = step.state.reconciler;
  const earlier = incidents[key];
  const id = earlier?.drift.id ?? generateId(step, 'd');
  const count = (earlier?.drift.count ?? 0) + 1;
  const drift = { id, kind, window, nativeId, expected, observed, count, ...resolution };
  const incident = {
    attempts: 0,
    lastAttemptAt: 0,
    exhaustedCount: 0,
    ...earlier,
    drift,
    lastSeenAt: step.now,
  };
  incidents[key] = incident;
  publish(step, incident, {});
  return incident;
}

function publish(step: Step, incident: Incident, change: Partial<Drift>): void {
  Object.assign(incident.drift, change);
  // An effect outlives this step, so it must hold no part of the draft.
  emit(step, { kind: 'drift', drift: JSON.parse(JSON.stringify(incident.drift)) as Drift });
}
