// What keeps repairs from turning into a fight or a storm: a second look before acting, a budget with
// backoff, and one record for all the repeats of a fault.
import type { Drift, Incident } from '../drift';
import { emit, scheduleObservation, generateId, type Step } from '../step';
import { CONFIRM_MS, hasLasted } from './delays';

export const REPAIR_BUDGET = 5;
const FIRST_BACKOFF_MS = 100;
/** After this long without the fault, its record closes and its budget is whole again. */
export const QUIET_MS = 10_000;
const LONGEST_REST_MS = 600_000;

export type Finding = Pick<Drift, 'kind' | 'window' | 'nativeId' | 'expected' | 'observed'>;

interface Repair {
  /** Makes attempt number `attempt`, from 1, and says what it did. */
  repair(attempt: number): string;
  /** Called in place of `repair` while the budget is spent. */
  concede?(): void;
}

/** The difference is somebody's intent. */
interface Adoption {
  /** Takes it into the model, and says so unless it is routine. */
  adopt(): string | null;
}

export type Fault = Finding &
  (Repair | Adoption) & {
    /** How long it must stand, if not the usual time. With 0, one look is enough. */
    patienceMs?: number;
  };

/** Whether a window, or with null the pool, is in a state that shows its repairs to have worked. */
type IsSound = (window: string | null) => boolean;

function incidentKey({ kind, window }: Finding): string {
  return `${kind} ${window ?? 'pool'}`;
}

function suspicionKey({ kind, window, nativeId }: Finding): string {
  return `${kind} ${window} ${nativeId}`;
}

/** When the fault was first seen as it is now. */
export function unconfirmedSince({ state: { reconciler: watch } }: Step, finding: Finding): number {
  const suspicion = watch.unconfirmed[suspicionKey(finding)];
  return suspicion?.evidence === JSON.stringify(finding.observed) ? suspicion.since : watch.observedAt;
}

/** Acts on all that one observation found. */
export function handleFaults(step: Step, faults: Fault[], isSound: IsSound): void {
  const { reconciler: watch } = step.state;
  reviewIncidents(step, new Set(faults.map(incidentKey)), isSound);
  const unconfirmed: typeof watch.unconfirmed = {};
  for (const fault of faults) {
    const since = unconfirmedSince(step, fault);
    const confirmed = hasLasted(step, since, fault.patienceMs ?? CONFIRM_MS);
    const dealtWith = confirmed && ('adopt' in fault ? adopt(step, fault) : tryRepair(step, fault));
    if (!dealtWith) unconfirmed[suspicionKey(fault)] = { since, evidence: JSON.stringify(fault.observed) };
  }
  if (Object.keys({ ...watch.unconfirmed, ...unconfirmed }).length > 0) watch.unconfirmed = unconfirmed;
}

/** Notes the repairs that have worked, and forgets the incidents that have gone quiet. */
function reviewIncidents(step: Step, present: Set<string>, isSound: IsSound): void {
  const { incidents } = step.state.reconciler;
  for (const [key, incident] of Object.entries(incidents)) {
    const { outcome, window } = incident.drift;
    if (present.has(key) && (outcome === 'pending' || outcome === 'gave-up')) incident.lastSeenAt = step.now;
    else if (outcome === 'pending') {
      if (isSound(window)) publish(step, incident, { outcome: 'repaired' });
    } else if (step.now - incident.lastSeenAt > QUIET_MS) delete incidents[key];
  }
}

function adopt(step: Step, fault: Finding & Adoption): true {
  const action = fault.adopt();
  const key = `${incidentKey(fault)} adopted`;
  if (action) note(step, key, fault, { severity: 'info', action, outcome: 'adopted' });
  return true;
}

/** False when the fault has to wait for its backoff or its budget. */
function tryRepair(step: Step, fault: Finding & Repair): boolean {
  const incident = step.state.reconciler.incidents[incidentKey(fault)];
  // The spares share one budget, and those that are repaired together share one attempt.
  if (incident && incident.lastAttemptAt !== step.now) {
    const spent = incident.attempts >= REPAIR_BUDGET;
    const wait = incident.lastAttemptAt + pauseAfter(incident) - step.now;
    if (wait > 0) {
      if (spent) giveUp(step, incident, fault);
      scheduleObservation(step, wait);
      return false;
    }
    if (spent) Object.assign(incident, { attempts: 0, exhaustedCount: incident.exhaustedCount + 1 });
  }
  recordRepair(step, fault.repair((incident?.attempts ?? 0) + 1), fault);
  return true;
}

function pauseAfter({ attempts, exhaustedCount: exhaustedCount }: Incident): number {
  if (attempts < REPAIR_BUDGET) return FIRST_BACKOFF_MS * 2 ** (attempts - 1);
  return Math.min(LONGEST_REST_MS, QUIET_MS * 2 ** exhaustedCount);
}

function giveUp(step: Step, incident: Incident, fault: Finding & Repair): void {
  fault.concede?.();
  incident.lastSeenAt = step.now;
  if (incident.drift.outcome === 'gave-up') return;
  const { expected, observed } = fault;
  const action = `stopped after ${REPAIR_BUDGET} attempts`;
  publish(step, incident, { severity: 'error', action, outcome: 'gave-up', expected, observed });
}

export function recordRepair(step: Step, action: string, finding: Finding): void {
  const verdict = { severity: 'warn', action, outcome: 'pending' } as const;
  const incident = note(step, incidentKey(finding), finding, verdict);
  if (incident.attempts === 0 || incident.lastAttemptAt !== step.now) incident.attempts += 1;
  incident.lastAttemptAt = step.now;
  scheduleObservation(step, CONFIRM_MS);
}

function note(
  step: Step,
  key: string,
  { kind, window, nativeId, expected, observed }: Finding,
  verdict: Pick<Drift, 'severity' | 'action' | 'outcome'>,
): Incident {
  const { incidents } = step.state.reconciler;
  const earlier = incidents[key];
  const id = earlier?.drift.id ?? generateId(step, 'd');
  const count = (earlier?.drift.count ?? 0) + 1;
  const drift = { id, kind, window, nativeId, expected, observed, count, ...verdict };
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
