/** The wallet's settings. The command checks them, and the page reads them with the same code. */

import { formatServerName } from '../../privacy-pass/common/client/offers.js';
import {
  canonicalName,
  checkServerName,
  isSecure,
  parseUrl,
} from '../../privacy-pass/common/names.js';
import { type Allowance, readConsents } from '../../privacy-pass/unlinkable/client/consent.js';
import {
  checkPinnedIssuer,
  type PinnedIssuer,
  type TrustedCredentialIssuer,
} from '../../privacy-pass/unlinkable/client/enrolment.js';
import { checkFields, checkList, checkString, readEntries } from '../../shared/arguments.js';
import { quote } from '../../shared/describe.js';

export interface Issuer extends PinnedIssuer {
  /** As `obtainCredential` takes it. */
  trusted: TrustedCredentialIssuer;
  /** What members call it. */
  title: string;
  /** The page where a member signs in and gets a link to the wallet. */
  signIn: string;
  /** What members call its attributes. */
  labels: Map<string, string>;
}

export interface Partner {
  /** Its host, with the port unless that is 443. */
  name: string;
  title: string;
  /** The web origins that it can be reached at. */
  origins: string[];
  /** The one issuer whose members it may ask for. With a choice, it could learn which cards one has. */
  issuer: Issuer;
  allowances: Allowance[];
}

export interface Settings {
  /** The web origin of the wallet. */
  origin: string;
  issuers: Issuer[];
  partners: Partner[];
}

function checkText(value: unknown, name: string): string {
  if (value === undefined) throw new TypeError(`${name} is missing`);
  const text = checkString(value, name).trim();
  if (text === '') throw new RangeError(`${name} must not be empty`);
  return text;
}

function checkSecureUrl(value: unknown, name: string): URL {
  const url = parseUrl(checkText(value, name));
  if (url && isSecure(url)) return url;
  throw new TypeError(`${name} must be an https URL. Only loopback may use http`);
}

/** A host goes into the page's Content-Security-Policy, which can spell no other kind. */
function checkHost({ hostname }: URL, name: string, wallet: URL): void {
  if (!/^[a-z\d-]+(\.[a-z\d-]+)*$/.test(hostname)) {
    throw new TypeError(`${name} must have a host of letters, digits, hyphens and dots`);
  }
  // Cookies take no notice of ports.
  if (hostname === wallet.hostname) {
    throw new RangeError(
      `${name} is on the wallet's own host, ${hostname}, which could then tell who visits what: give the wallet a domain of its own`,
    );
  }
}

function readIssuer(value: unknown, name: string, wallet: URL): Issuer {
  const known = ['name', 'url', 'pin', 'title', 'signIn', 'labels'] as const;
  const { title, signIn, labels = {}, ...fields } = checkFields(value, name, known);
  if (fields.pin === undefined) {
    throw new TypeError(`${name}.pin is missing: list the id of each of the issuer's keys, in hex`);
  }
  const issuer = checkPinnedIssuer(fields, name);
  const where = `${name}.${fields.url === undefined ? 'name' : 'url'}`;
  checkHost(checkSecureUrl(issuer.directory.href, where), where, wallet);
  const page = checkSecureUrl(signIn, `${name}.signIn`);
  checkHost(page, `${name}.signIn`, wallet);
  const labelled = [...readEntries(labels, `${name}.labels`)].map(
    ([attribute, label]) => [attribute, checkText(label, `${name}.labels.${attribute}`)] as const,
  );
  const words = { title: checkText(title, `${name}.title`), labels: new Map(labelled) };
  const trusted = fields as TrustedCredentialIssuer;
  return { ...issuer, ...words, trusted, name: canonicalName(issuer.name), signIn: page.href };
}

function findIssuer(value: unknown, name: string, issuers: Issuer[]): Issuer {
  if (value === undefined && issuers.length === 1) return issuers[0] as Issuer;
  const wanted = canonicalName(checkText(value, name));
  const issuer = issuers.find((each) => each.name === wanted);
  if (issuer) return issuer;
  throw new RangeError(`${name} must be one of ${issuers.map((each) => each.name).join(', ')}`);
}

function readPartner([key, value]: [string, unknown], issuers: Issuer[], wallet: URL): Partner {
  const path = `partners[${quote(key)}]`;
  const name = canonicalName(checkServerName(key, `the name of ${path}`));
  const fields = checkFields(value, path, ['title', 'issuer', 'allow']);
  const secure = checkSecureUrl(`https://${name}`, path);
  checkHost(secure, path, wallet);
  const plain = new URL(`http://${name}`);
  const urls = isSecure(plain) && formatServerName(plain) === name ? [secure, plain] : [secure];
  return {
    name,
    title: checkText(fields.title, `${path}.title`),
    origins: urls.map(({ origin }) => origin),
    issuer: findIssuer(fields.issuer, `${path}.issuer`, issuers),
    allowances: readConsents(fields.allow, `${path}.allow`, name),
  };
}

function checkDistinct(list: { name: string }[], field: string): void {
  const repeat = list.find(({ name }, at) => list.findIndex((each) => each.name === name) < at);
  if (repeat) throw new RangeError(`${field} names ${repeat.name} twice`);
}

/** @throws `TypeError` or `RangeError`, with the name of the field. */
export function readSettings(value: unknown): Settings {
  const fields = checkFields(value, 'settings', ['url', 'issuers', 'partners']);
  const url = checkSecureUrl(fields.url, 'url');
  if (url.href !== `${url.origin}/`) {
    throw new TypeError(
      `url must be the root of a host, such as ${url.origin}/, because every page on that host can read the wallet`,
    );
  }
  const issuers = checkList(fields.issuers, 'issuers', 1, (each, name) =>
    readIssuer(each, name, url),
  );
  checkDistinct(issuers, 'issuers');
  const partners = [...readEntries(fields.partners, 'partners')].map((entry) =>
    readPartner(entry, issuers, url),
  );
  checkDistinct(partners, 'partners');
  return { origin: url.origin, issuers, partners };
}
