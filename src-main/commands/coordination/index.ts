import { contactCommands } from './contacts';
import { reservationCommands } from './reservations';
import { hookCommands } from './hooks';
import { identityCommands } from './identity';
import { mailCommands } from './mail';
import { negotiationCommands } from './negotiation';
import { adminCommands } from './admin';

export const coordinationCommands = [
  ...reservationCommands,
  ...negotiationCommands,
  ...adminCommands,
  ...identityCommands,
  ...mailCommands,
  ...contactCommands,
  ...hookCommands,
] as const;
