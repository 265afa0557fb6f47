/** What an issuer of credentials answers over HTTP: credentials, enrolment codes and revocation lists. */

import { HOLDER_LENGTH, ISSUER_ID_LENGTH } from '../../../credentials/limits.js';
import type { Attributes, CredentialIssuer, IssuerInfo } from '../../../credentials/types.js';
import { readEntries } from '../../../shared/arguments.js';
import { toBase64url } from '../../../shared/base64url.js';
import { matchesAt } from '../../../shared/bytes.js';
import { describe } from '../../../shared/describe.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { logFailure } from '../../common/hooks.js';
import { buildIssued, buildRefusal } from '../../common/server/http.js';
import {
  askHook,
  type Handler,
  type Issuance,
  type RequestFormat,
  refuseUnlessGet,
  servePost,
} from '../../common/server/issuer-service.js';
import type { IssuerDirectory } from '../../common/wire/issuer-http.js';
import type { Member, Refusal } from '../members/accounts.js';
import { type Code, readCode } from '../members/codes.js';
import { ListFullError } from '../members/lists.js';
import type { Members } from '../members/members.js';
import { StoreError } from '../members/records.js';
import { findEndOfDay, isDated, type Term } from '../members/terms.js';
import {
  type ConfirmedAccount,
  ENROLMENT_PATH,
  REFUSAL_HEADER,
  REFUSALS,
} from '../wire/enrolment.js';
import { EXPIRES } from '../wire/expiry.js';
import { LISTS_TYPE } from '../wire/lists.js';
import { CREDENTIAL, TOKEN_TYPE } from '../wire/messages.js';

/** A request is a version byte, the issuer's id, and the holder. */
const ID_AT = 1;
const REQUEST_LENGTH = ID_AT + ISSUER_ID_LENGTH + HOLDER_LENGTH;
const WRONG_LENGTH = `request must have ${REQUEST_LENGTH} bytes`;

/** The parts of an issuer that its routes use. */
export interface IssuerParts {
  members: Members;
  getKeys(): readonly CredentialIssuer[];
  account(request: Request): unknown;
  attributes(request: Request, holder: string, info: IssuerInfo, account: string): unknown;
}

const nameListPath = ({ info }: CredentialIssuer): string =>
  `/token-revocations/${toBase64url(info.id).replace('=', '')}`;

function explainRefusal({ cause, wait }: Refusal): Response {
  const { status, text } = REFUSALS[cause];
  return buildRefusal(status, text, {
    [REFUSAL_HEADER]: cause,
    'access-control-expose-headers': REFUSAL_HEADER,
    'cache-control': 'no-store',
    ...(wait !== undefined && { 'retry-after': String(wait) }),
  });
}

/** Turns a failure into 503. The message of a store's error is not for the client. */
async function catchFailure(serve: () => Promise<Response>): Promise<Response> {
  try {
    return await serve();
  } catch (error) {
    const what =
      error instanceof StoreError ? "the issuer's store failed" : 'the issuer cannot sign';
    logFailure(what, error);
    const { code } = error as { code?: string };
    return buildRefusal(503, code ? `${what}: ${code}` : what);
  }
}

/** The key that a request asks for and its holder, or what is wrong with the request. */
function readRequest(
  keys: readonly CredentialIssuer[],
  request: Uint8Array,
): { key: CredentialIssuer; holder: string } | string {
  if (request.length !== REQUEST_LENGTH) return WRONG_LENGTH;
  const key = keys.find(({ info }) => matchesAt(request, info.id, ID_AT));
  if (!key) return 'request names an unknown key';
  try {
    return { key, holder: toBase64url(key.holderOf(request)) };
  } catch (error) {
    return (error as Error).message;
  }
}

const isObject = <T>(answer: unknown): answer is T => describe(answer) === 'an Object';

/** Who is asking, by the code if there is one, and otherwise by the `account` hook. */
async function findMember(
  { members, account }: IssuerParts,
  request: Request,
  code: Code | undefined,
): Promise<Member | Response> {
  if (code) return (await members.lookUp(code)) ?? explainRefusal({ cause: 'code-expired' });
  const ask = async (): Promise<unknown> => {
    const answer = await account(request);
    // An id that is a number is a mistake to log, and not a stranger to turn away.
    if (answer instanceof Response || (!answer && answer !== 0)) return answer;
    return members.identify(answer, 'what the account hook gives');
  };
  return askHook('account', ask, isObject<Member>);
}

/** Leaves out what only other keys have. A name that no key has stays, and is reported as a mistake. */
function selectAttributes(
  given: Attributes,
  key: CredentialIssuer,
  keys: readonly CredentialIssuer[],
): Attributes {
  const isUnder = (name: string, { info }: CredentialIssuer): boolean =>
    Object.hasOwn(info.schema, name);
  const entries = [...readEntries(given, 'attributes')].filter(
    ([name]) => isUnder(name, key) || !keys.some((other) => isUnder(name, other)),
  );
  return Object.fromEntries(entries) as Attributes;
}

const readTerm = ({ schema }: IssuerInfo, attributes: Attributes): Term =>
  isDated(schema)
    ? { until: findEndOfDay(attributes[EXPIRES] as string), undated: false }
    : { until: 0, undated: true };

/**
 * The holder is bound last, so that a refusal or a failure uses up no device and no code. The
 * credential leaves only after that, so that none exists which `revoke` would miss.
 */
async function issueCredential(
  parts: IssuerParts,
  body: OwnedBytes,
  request: Request,
  code: Code | undefined,
): Promise<Response> {
  const [{ members, attributes: hook }, keys] = [parts, parts.getKeys()];
  const read = readRequest(keys, body);
  if (typeof read === 'string') return buildRefusal(422, read);
  const { key, holder } = read;
  const revision = await members.readRevision();
  const member = await findMember(parts, request, code);
  if (member instanceof Response) return member;
  const application = { ...member, holder, revision };
  const early = await members.screen(application, code);
  if (early) return explainRefusal(early);
  const ask = (): unknown => hook(request, holder, key.info, member.account);
  const given = await askHook('attributes', ask, isObject<Attributes>);
  if (given instanceof Response) return given;
  let attributes: Attributes;
  let credential: OwnedBytes;
  try {
    attributes = selectAttributes(given, key, keys);
    credential = await key.issue(body, attributes);
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
    logFailure("the hook's attributes do not fit the schema", error);
    return buildRefusal(503, `the hook's attributes do not fit the schema: ${error.message}`);
  }
  const late = await members.admit(application, readTerm(key.info, attributes), code);
  return late ? explainRefusal(late) : buildIssued(credential, CREDENTIAL.response);
}

const describeRequests = (parts: IssuerParts, code?: Code): RequestFormat => ({
  mediaType: CREDENTIAL.request,
  maxLength: REQUEST_LENGTH,
  tooLong: WRONG_LENGTH,
  answer: (body, request) => catchFailure(() => issueCredential(parts, body, request, code)),
});

/** With a code, a GET says whose it is, and a POST is a request for a credential. */
async function serveEnrolment(parts: IssuerParts, request: Request): Promise<Response> {
  if (request.method !== 'GET' && request.method !== 'POST') {
    return buildRefusal(405, 'the method must be GET or POST', { allow: 'GET, POST' });
  }
  const code = readCode(request);
  if (code && request.method === 'POST') return servePost(request, [describeRequests(parts, code)]);
  const found = code && (await parts.members.lookUp(code));
  if (!found) return explainRefusal({ cause: 'code-expired' });
  const confirmed: ConfirmedAccount = { id: found.accountId, label: found.label };
  return Response.json(confirmed, { headers: { 'cache-control': 'no-store' } });
}

/** The overflows that have been logged, so that anonymous requests cannot fill the log. */
const logged = /* @__PURE__ */ new WeakSet<ListFullError>();

async function serveList(
  members: Members,
  key: CredentialIssuer,
  request: Request,
): Promise<Response> {
  const made = await members.lists.get(key);
  if (made instanceof ListFullError) {
    if (!logged.has(made)) logFailure(made.message);
    logged.add(made);
    return buildRefusal(503, made.message.slice(0, made.message.indexOf('.')));
  }
  // A cache must ask each time, so that a revocation shows at once.
  const headers = { 'cache-control': 'no-cache', etag: made.etag };
  if (request.headers.get('if-none-match')?.includes(made.etag)) {
    return new Response(null, { status: 304, headers });
  }
  return new Response(request.method === 'GET' ? made.bytes : null, {
    headers: { ...headers, 'content-type': LISTS_TYPE },
  });
}

export function describeIssuance(parts: IssuerParts): Issuance {
  const { members, getKeys } = parts;
  const listRoutes = (): [string, Handler][] => [
    [ENROLMENT_PATH, (request) => catchFailure(() => serveEnrolment(parts, request))],
    ...getKeys().map((key): [string, Handler] => [
      nameListPath(key),
      (request) => refuseUnlessGet(request) ?? catchFailure(() => serveList(members, key, request)),
    ]),
  ];
  const announce = (directory: IssuerDirectory, basePath: string): IssuerDirectory => ({
    ...directory,
    'token-keys': directory['token-keys'].map((entry, at) => ({
      ...entry,
      'revocation-list': basePath + nameListPath(getKeys()[at] as CredentialIssuer),
    })),
  });
  return {
    tokenType: TOKEN_TYPE,
    formats: [describeRequests(parts)],
    publicKeys: () => getKeys().map(({ info }) => toBase64url(info.toBytes())),
    open: { listRoutes, announce },
  };
}
