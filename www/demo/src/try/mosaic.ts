/** A signature as a picture: one tile for each byte, darker for a larger value. */

import { lengths } from 'zkdilithium';

const COLUMNS = 60;
const ROWS = lengths.signature / COLUMNS;
const TILE = 12;
const GAP = 2;
/** Both show on the light and on the dark background. */
const INK = '#7c5cf5';
const MARK = '#f0364f';

/** @param marked - A byte to point out. */
export function drawMosaic(canvas: HTMLCanvasElement, bytes?: Uint8Array, marked?: number): void {
  canvas.width = COLUMNS * TILE;
  canvas.height = ROWS * TILE;
  const context = canvas.getContext('2d');
  if (!context) return;
  const corner = (index: number): [number, number] => [
    (index % COLUMNS) * TILE + GAP / 2,
    Math.floor(index / COLUMNS) * TILE + GAP / 2,
  ];
  context.fillStyle = INK;
  for (let index = 0; index < lengths.signature; index++) {
    const shade = ((bytes?.[index] ?? 0) / 255) ** 2;
    context.globalAlpha = (0.08 + 0.92 * shade) * (marked === undefined ? 1 : 0.35);
    context.fillRect(...corner(index), TILE - GAP, TILE - GAP);
  }
  if (marked === undefined) return;
  const [x, y] = corner(marked);
  Object.assign(context, { globalAlpha: 1, fillStyle: MARK, strokeStyle: MARK, lineWidth: 4 });
  context.fillRect(x, y, TILE - GAP, TILE - GAP);
  context.arc(x + (TILE - GAP) / 2, y + (TILE - GAP) / 2, 2 * TILE, 0, 2 * Math.PI);
  context.stroke();
}
