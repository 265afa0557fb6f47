/** Stands in the plain entry under each name of the linkable token, to say where that is. */

function explainMove(): never {
  throw new TypeError(
    "the linkable token has moved: import this from 'zkdilithium/privacy-pass/linkable', not 'zkdilithium/privacy-pass'",
  );
}

/** @deprecated Import this from `zkdilithium/privacy-pass/linkable`. */
export const moved = explainMove as unknown as {
  "import this from 'zkdilithium/privacy-pass/linkable'": never;
};
