// Python of any size, in which no two functions are alike, so that none comes from the cache.

export const functionNamed = (name: string, n = 1) =>
  `def ${name}(values):\n    # Adds them up.\n    total = sum(values) + ${n}\n    return total / len(values)\n\n`;

export const longFile = (lines: number, name = 'step') =>
  Array.from({ length: lines / 5 }, (_, n) => functionNamed(`${name}_${n}`, n)).join('');

/** Files of one to three functions, a hundred to a folder, two folders deep. */
export const manyFiles = (count: number) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `part${Math.floor(n / 1000)}/group${Math.floor(n / 100) % 10}/file${n}.py`,
      longFile(5 + 5 * (n % 3), `file${n}`),
    ]),
  );

/** A function with one slip, and its tests, of which the last fails. */
export const grades = `def grade(score):\n    if score > 50:\n        return 'pass'\n    return 'fail'\n`;
export const gradeTests = `from grades import grade
def test_high(): assert grade(51) == 'pass'
def test_low(): assert grade(49) == 'fail'
def test_edge(): assert grade(50) == 'pass'
`;

/** The second `return low` should be `return high`. */
export const withSlip = `def clamp(value, low, high):
    if value < low:
        return low
    if value > high:
        return low
    return value
`;
