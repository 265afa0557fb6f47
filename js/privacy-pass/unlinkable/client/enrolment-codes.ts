/** The client's use of an enrolment code, and its reading of an issuer's refusals. */

import { checkString } from '../../../shared/arguments.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import {
  askIssuer,
  getFromIssuer,
  type IssuerLink,
  type RemoteIssuer,
} from '../../common/client/remote-issuer.js';
import { cleanText, decodeText } from '../../common/wire/answers.js';
import {
  ACCOUNT_ID_FORM,
  CODE_FORM,
  type ConfirmedAccount,
  ENROLMENT_PATH,
  MAX_LABEL_LENGTH,
  REFUSAL_HEADER,
  REFUSALS,
  type RefusalCause,
} from '../wire/enrolment.js';

/** The longest label, with every byte escaped, and the rest of the answer. */
const MAX_ANSWER_LENGTH = 6 * MAX_LABEL_LENGTH + 500;

/** The issuer as it is asked with a code, which takes the place of cookies. */
export function attachCode<Issuer extends RemoteIssuer>(issuer: Issuer, code: unknown): Issuer {
  if (!CODE_FORM.test(checkString(code, 'options.code'))) {
    throw new RangeError("options.code must be the 48 characters after code= in the issuer's link");
  }
  const headers = new Headers(issuer.headers);
  headers.set('authorization', `Bearer ${code}`);
  return { ...issuer, headers, credentials: 'omit' };
}

/** Codes go to a path beside the one for token requests. */
export const locateEnrolment = (requestUrl: URL): URL => new URL(`.${ENROLMENT_PATH}`, requestUrl);

/** As `askIssuer`, but a refusal whose cause the issuer names gets that cause's error code. */
export async function askAsMember<Result>(
  link: IssuerLink,
  wanted: string,
  talk: () => Promise<Result>,
): Promise<Result> {
  try {
    return await askIssuer(link, wanted, talk);
  } catch (error) {
    if (!(error instanceof ZkDilithiumError)) throw error;
    const { message, cause } = error;
    const named = (cause as Partial<Response> | undefined)?.headers?.get(REFUSAL_HEADER) ?? '';
    if (!Object.hasOwn(REFUSALS, named)) throw error;
    throw new ZkDilithiumError(REFUSALS[named as RefusalCause].code, message, { cause });
  }
}

/** Asks whose the link's code is. */
export async function fetchAccount(link: IssuerLink, requestUrl: URL): Promise<ConfirmedAccount> {
  const expected = { maxLength: MAX_ANSWER_LENGTH, mediaType: 'application/json' };
  const body = await getFromIssuer(link, locateEnrolment(requestUrl), expected);
  const { id, label } = JSON.parse(await decodeText(body)) ?? {};
  if (typeof id !== 'string' || !ACCOUNT_ID_FORM.test(id) || typeof label !== 'string') {
    throw new Error('its answer names no account');
  }
  return { id, label: cleanText(label) };
}
