export * from '../../e2e/support/geometry';
export { processTree } from '../../e2e/support/processes';
export { until } from '../../e2e/support/wait';
export * from './bench';
export * from './figure';
export * from './statistics';
export * from './usage';
export * from './pixels';
export * from './tear-off-timer';
