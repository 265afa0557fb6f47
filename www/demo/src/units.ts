import { digits, whole } from '../../../bench/harness/text.js';

export function duration(ms: number): string {
  if (ms >= 1000) return `${digits(ms / 1000)}\u00a0s`;
  return ms >= 0.9995 ? `${digits(ms)}\u00a0ms` : `${digits(ms * 1000)}\u00a0µs`;
}

export function size(bytes: number): string {
  return `${whole(bytes)}\u00a0${bytes === 1 ? 'byte' : 'bytes'}`;
}

export function timeOfDay(ms: number): string {
  return new Date(ms).toLocaleTimeString([], { timeStyle: 'short' });
}
