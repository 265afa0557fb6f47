/** What a refused browser is told, for each reason. */

/** What the wording depends on, besides the reason. */
export interface Circumstances {
  /** In seconds. */
  retryAfter?: number | undefined;
  /** A guard further out has let the visitor in. */
  isInner?: boolean;
  /** The browser comes from a wallet, and has brought no pass. */
  mayBlockCookies?: boolean;
}

type Wording = [title: string, advice: string];

function formatWait(seconds: number): string {
  const [unit, length] = seconds > 5400 ? ['hour', 3600] : ['minute', 60];
  const count = Math.max(1, Math.ceil(seconds / length));
  return `${count} ${unit}${count === 1 ? '' : 's'}`;
}

function wordInvitation(reason: string, { isInner, mayBlockCookies }: Circumstances): Wording {
  if (isInner) {
    return [
      'This page has a further condition',
      'Your wallet will show you what it is. Agreeing uses another of your visits.',
    ];
  }
  if (mayBlockCookies) {
    return [
      'Your browser has no pass for this page',
      'If you have only just agreed in your wallet, your browser is blocking the cookie that holds the pass. Allow cookies for this site before you try again, because each try uses a visit.',
    ];
  }
  return [
    reason === 'missing' ? 'This page is for members' : 'Your pass for this page has ended',
    'Your wallet can show that you are a member without signing you in. It tells you what this site would learn, and asks you first. The site then sets a cookie to let you in.',
  ];
}

export function wordRefusal(reason: string, status: number, circumstances: Circumstances): Wording {
  if (status === 401) return wordInvitation(reason, circumstances);
  switch (reason) {
    case 'spent':
      return [
        'That visit has been used already',
        `If you have just opened the page, go back to it. Otherwise you may have used all your visits to this site, and you get new ones within ${formatWait(circumstances.retryAfter ?? 0)}.`,
      ];
    case 'policy-not-met':
      return [
        'Your membership does not cover this page',
        'It has a further condition, and what you have shown this site does not meet it.',
      ];
    case 'unknown-wallet':
      return [
        'That did not come from a wallet that this site accepts',
        'Go back to the page, and use the link to the wallet that it offers.',
      ];
    case 'foreign-return':
      return [
        'That link leads away from this site',
        'You were not sent on. Find the page on this site, and open it from there.',
      ];
    case 'invalid-proof':
      return [
        'This site could not confirm your membership',
        'Its list of ended memberships may have changed just now. No visit was used, and your wallet can answer the new one.',
      ];
    case 'unknown-key':
      return [
        'This site could not confirm your membership',
        'It may have ended or changed. Renew it where you became a member, and then open the page again.',
      ];
    case 'too-long':
      return [
        'Your wallet sent more than this site can take',
        'Trying again will not help. Please tell the people who run this site.',
      ];
    case 'too-slow':
      return [
        'The answer from your wallet took too long to arrive',
        'Check your connection, and then open the page again.',
      ];
    case 'malformed':
    case 'wrong-type':
      return [
        'No usable answer came from your wallet',
        'Open the page that you want to read, and follow its link to your wallet.',
      ];
  }
  if (status < 500) {
    return [
      'That answer is out of date',
      'The site has changed its request since your wallet was opened. Open the page again to get the new one.',
    ];
  }
  return [
    'This site cannot check memberships just now',
    'The fault is not yours. Wait a minute, and then try again.',
  ];
}
