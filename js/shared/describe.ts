/** The words that error messages use for what a caller passed. */

/** Names the type of a value for an error message, never its content: that may be a secret. */
export function describe(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value !== 'object') return `a ${typeof value}`;
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  // No regular expression here: compiling one with the stack nearly full aborts V8.
  return `${'AEIO'.includes(kind.charAt(0)) ? 'an' : 'a'} ${kind}`;
}

export function suggestEncoding(value: unknown): string {
  if (typeof value !== 'string') return '';
  return ': encode text with new TextEncoder().encode(), and decode hex or base64 first';
}

export function citeUsage(usage: string | undefined): string {
  return usage ? `; the call is ${usage}` : '';
}

/** A name from the caller, made safe and short for a message. */
export function quote(name: string): string {
  return JSON.stringify(name.length > 80 ? `${name.slice(0, 80)}…` : name);
}
