// A stand-in for the library's own database and sign-in. It asks for no password.

import { randomUUID } from 'node:crypto';
import express from 'express';
import { renderPage } from './pages.mjs';

const addDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

export const members = new Map([
  ['m-1041', { born: '1990-05-17', branch: 'Harbour', expires: addDays(30) }],
  ['m-2205', { born: '1964-11-02', branch: 'Central', expires: addDays(30) }],
  ['m-3318', { born: addDays(-15 * 366), branch: 'Central', expires: addDays(30) }],
  ['m-4476', { born: '1981-02-23', branch: 'Hillside', expires: addDays(-2) }],
]);
const notes = { 'm-3318': 'aged 15', 'm-4476': 'lapsed' };
const sessions = new Map();

function renderSignIn() {
  const buttons = [...members.keys()].map(
    (id) => `<p><button name="member" value="${id}">${id}, ${notes[id] ?? 'adult'}</button></p>`,
  );
  const form = `<form method="post" action="/account">${buttons.join('')}</form>`;
  return renderPage('Sign in to City Libraries', `<p>Choose a member to be.</p>${form}`);
}

const renderAccount = (member) =>
  renderPage(
    `City Libraries: ${member}`,
    `<ol>
      <li><a href="/account/card">Add your card to your wallet</a>, or renew it.</li>
      <li>Read <a href="http://news.localhost:8003/" rel="noreferrer">The Daily News</a> or
        <a href="http://archive.localhost:8004/" rel="noreferrer">The Town Archive</a>.
        Neither they nor we can tell who is reading.</li>
    </ol>
    <form method="post" action="/account">
      <button>Sign out</button> <button formaction="/account/leave">End my membership</button>
    </form>`,
  );

/** Serves the account's page. Requests for what lies below it go on with `request.member`. */
export const signIn = express
  .Router()
  .post('/', express.urlencoded(), ({ body }, response) => {
    const session = randomUUID();
    sessions.set(session, body?.member);
    response.cookie('session', session, { httpOnly: true, sameSite: 'lax' });
    response.redirect(303, '/account');
  })
  .use((request, response, next) => {
    const member = sessions.get(/\bsession=([\w-]+)/.exec(request.headers.cookie)?.[1]);
    response.set('cache-control', 'no-store');
    if (!members.has(member)) return response.send(renderSignIn());
    if (request.path === '/') return response.send(renderAccount(member));
    request.member = member;
    next();
  });
