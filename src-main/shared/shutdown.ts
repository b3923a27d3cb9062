/**
 * A logout signals the panes, the app and the keeper in any order, and a program may answer with any exit code. So an
 * exit within this time of the app's or the keeper's end counts as an interruption.
 */
export const SHUTDOWN_WINDOW_MS = 5000;

/** 128 plus SIGHUP, and 128 plus SIGTERM. */
export const SHUTDOWN_EXIT_CODES = [129, 143];
