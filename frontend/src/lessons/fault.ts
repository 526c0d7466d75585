import { textOf, type Line, type Piece } from './course';

/** The pieces of a line that its fix changes. Where the fix only adds text, it is the piece that the text is joined to. */
export function wrongPieces(line: Line, fixed: string): Piece[] {
  const text = textOf(line);
  const shorter = Math.min(text.length, fixed.length);
  let start = 0;
  while (start < shorter && text[start] === fixed[start]) start++;
  let kept = 0;
  while (start + kept < shorter && text.at(-1 - kept) === fixed.at(-1 - kept)) kept++;
  let end = text.length - kept;
  if (start === end) {
    const followsCode = /\S\S/.test(fixed.slice(start - 1, start + 1)) || end === text.length;
    if (followsCode) start--;
    else end++;
  }
  let offset = 0;
  return line.pieces.filter((piece) => {
    const from = offset;
    offset += piece.text.length;
    return piece.token && piece.text.trim() !== '' && from < end && offset > start;
  });
}
