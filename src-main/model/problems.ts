/** The subject of the one problem that the model raises itself, and for which the dock has buttons. */
export const KEEPER_DIED = 'keeper-died';
