// A football league table, built from results such as "Rovers 2-1 United".

/** @typedef {{home: string, away: string, homeGoals: number, awayGoals: number}} Match */
/** @typedef {{team: string, played: number, scored: number, conceded: number, points: number}} Row */

const POINTS = { win: 3, draw: 1 };

/**
 * @param {string} line
 * @returns {Match}
 */
export function parseResult(line) {
  const parts = /^(.+?) (\d+)-(\d+) (.+)$/.exec(line.trim());
  if (!parts) {
    throw new SyntaxError(`not a result: ${line}`);
  }
  const [, home, homeGoals, awayGoals, away] = parts;
  return { home, away, homeGoals: Number(homeGoals), awayGoals: Number(awayGoals) };
}

/**
 * @param {Map<string, Row>} rows
 * @param {string} team
 * @param {number} scored
 * @param {number} conceded
 */
function record(rows, team, scored, conceded) {
  const row = rows.get(team) ?? { team, played: 0, scored: 0, conceded: 0, points: 0 };
  row.played += 1;
  row.scored += scored;
  row.conceded += conceded;
  if (scored > conceded) {
    row.points += POINTS.win;
  } else if (scored === conceded) {
    row.points += POINTS.draw;
  }
  rows.set(team, row);
}

/**
 * Orders rows by points, goal difference, goals scored and name.
 * @param {Row} a
 * @param {Row} b
 * @returns {number}
 */
function compareRows(a, b) {
  if (a.points !== b.points) {
    return b.points - a.points;
  }
  const marginA = a.scored - a.conceded;
  const marginB = b.scored - b.conceded;
  if (marginA !== marginB) {
    return marginB - marginA;
  }
  if (a.scored !== b.scored) {
    return b.scored - a.conceded;
  }
  return a.team.localeCompare(b.team, "en");
}

/**
 * @param {Match[]} matches
 * @returns {Row[]} the table, leader first
 */
export function standings(matches) {
  /** @type {Map<string, Row>} */
  const rows = new Map();
  for (const { home, away, homeGoals, awayGoals } of matches) {
    record(rows, home, homeGoals, awayGoals);
    record(rows, away, awayGoals, homeGoals);
  }
  return [...rows.values()].sort(compareRows);
}

/**
 * @param {Row[]} table
 * @returns {string}
 */
export function render(table) {
  const width = Math.max(0, ...table.map((row) => row.team.length));
  return table
    .map((row, i) => `${i + 1}. ${row.team.padEnd(width)} ${row.scored}:${row.conceded} ${row.points}`)
    .join("\n");
}
