/** What the issuer's form asks for, and what it does not take. */

import { size } from '../units.js';
import { yearsBefore } from './dates.js';

export type Details = { name: string; born: string; country: string };

export const LABELS: Record<keyof Details, string> = {
  name: 'Name',
  born: 'Date of birth',
  country: 'Country',
};

/** The limits of a credential's text and of its dates. */
const MOST_NAME_BYTES = 1024;
const FIRST_DAY = '1900-01-01';

export function nameCountry(code: string): string {
  return new Intl.DisplayNames('en', { type: 'region' }).of(code) ?? code;
}

/** As in "Australia, Canada or Kenya". */
export function listCountries(codes: readonly string[]): string {
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(codes.map(nameCountry));
}

export interface Fault {
  field: keyof Details;
  text: string;
}

function findNameFault(name: string): string | undefined {
  if (name.trim() === '') return 'Type a name. A made-up one will do.';
  if (/\p{Surrogate}/u.test(name)) return 'The name has a broken character. Type it again.';
  const { length } = new TextEncoder().encode(name);
  if (length <= MOST_NAME_BYTES) return undefined;
  return `The name is too long: it takes ${size(length)}, and there is room for ${size(MOST_NAME_BYTES)}.`;
}

function findBirthFault(born: string, now: Date): string | undefined {
  // A date field is empty while a part is missing, and for a day such as 30 February.
  if (born === '') return 'Give a whole date of birth, on a day that exists.';
  // It also takes years of five or six digits, which do not sort as text.
  if (born.length > FIRST_DAY.length || born > yearsBefore(now, 0)) {
    return 'That date of birth is in the future.';
  }
  return born < FIRST_DAY ? 'The date of birth must be in 1900 or later.' : undefined;
}

/** The first reason why the issuer would not sign these details, in the visitor's words. */
export function findFault({ name, born }: Details, now: Date): Fault | undefined {
  const inName = findNameFault(name);
  if (inName) return { field: 'name', text: inName };
  const inBirth = findBirthFault(born, now);
  return inBirth ? { field: 'born', text: inBirth } : undefined;
}
