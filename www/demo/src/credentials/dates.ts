/** Days as credentials write them, in the visitor's time zone. */

const two = (value: number): string => String(value).padStart(2, '0');

/** The last day of birth of someone who is `years` old on `today`, as `YYYY-MM-DD`. */
export function yearsBefore(today: Date, years: number): string {
  const [year, month] = [today.getFullYear() - years, today.getMonth() + 1];
  // 29 February may not exist in that year. Day 0 of the next month is the last of this one.
  const day = Math.min(today.getDate(), new Date(year, month, 0).getDate());
  return `${year}-${two(month)}-${two(day)}`;
}

export function spelled(day: string): string {
  return new Date(day).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
}
