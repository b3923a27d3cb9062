/** What the operator can let a pane do beyond its own task. */
export const GRANTABLE = {
  'read-panes': "read other tasks' panes",
  type: "type into other tasks' panes",
  start: 'start programs in other tasks',
  arrange: "move other tasks' tabs and windows",
  'other-windows': "list, move and switch to other programs' windows",
  close: "close other tasks' panes",
  merge: "merge and push tasks' branches",
  quit: 'quit Mullion',
} as const;

export type Grantable = keyof typeof GRANTABLE;
