// Finds checks in bats files whose failure would go unseen. Usage: node lint-bats.js FILE...
// A line that ends in `# lint-bats: REASON` is let through.
import { readFileSync } from 'node:fs';

/** Each pattern is tried on a line as `codeOf` leaves it. With `ahead`, it sees that many lines, starting with this one. */
const RULES = [
  {
    // && is fine in the condition of an `if` or a loop, and in a list whose failure is handled by a later `||`.
    pattern: /(?:^|;|\{ )(?! *(?:if|elif|while|until) )[^;{]*&&(?![^;]*\|\|)/,
    advice: 'a failure left of && is ignored: put each command on its own line',
  },
  { pattern: /(?:^|[;{(]|\bthen|\bdo) *! (?![^;]*\|\|)/, advice: 'bats ignores `! command`: use `lacks`, `fails` or `run -1`' },
  { pattern: /<\(/, advice: 'a failure inside <(...) is lost: write to a file first' },
  { pattern: /\|\| *(?:true|:)(?![\w-])/, advice: '`|| true` hides every failure: use `run -STATUS`' },
  { pattern: /(?:^|[;{]) *run (?!-\d|! |"_\$)(?![^]*\$\{?status)/, advice: '`run` accepts any status: name one, as in `run -0`', ahead: 3 },
  { pattern: /(?:^|[;{]) *run [^;|]*\|(?!\|)/, advice: 'the pipe takes the output of `run`, which has none: use `bash -c`' },
  {
    pattern: /\[ "?\$(?:\(.*\)|output)"? [!=]?= "?\$(?:\([^(].*\)|output)"? \]/,
    advice: 'both sides are empty when both commands fail: assign one to a variable first',
  },
  {
    pattern: /\[ -z "?\$\(|\$\(.*\)"? (?:!= |==? (?:""|'') \])|(?:grep -\w*c|wc -).*\)"? (?:==?|-eq) "?0"? \]/,
    advice: 'this also holds when the command fails: use `lacks`, or assign to a variable first',
  },
  { pattern: /\bfor \w+ in [^;]*\$\((?!seq )/, advice: 'the loop is skipped when the command fails: assign to a variable first' },
  { pattern: /\b(?:local|export|declare|readonly) [^;]*=["]?\$\(/, advice: 'a declaration hides the status: assign on its own line' },
  { pattern: /\[\[? +(?:"[^" ]*"|[^"( ]+?=[^ ]+|\$\w+) +\]/, advice: 'a test of one word holds for any text: compare it, or say -n' },
  {
    pattern: /^(?!.*\[\[? .*\$\().*[^|]\| *(?:head (?!-[cn] -)|grep -\w*q)/,
    advice: 'a reader that stops early makes the pipeline fail now and then: drop -q, or read a file',
  },
];

/**
 * The script with comments and here-documents removed, and the text of each string replaced by `_`. Variables and
 * commands that a string expands are kept.
 * Line breaks inside a command become `\r`, so that it is one line and lines can still be counted.
 * @param {string} script
 */
function codeOf(script) {
  const blank = (/** @type {string} */ text) => text.replace(/[^\n]+/g, '_').replaceAll('\n', '\r');
  const inString = /\\[^]|\$\(|\$\w+|"|[^\\$"]+|\$/y;
  const inCode = /\\[^]|\$'(?:\\[^]|[^'\\])*'|'[^']*'|(?<=^|\s)#.*|(?<!<)<<-? *['"]?(\w+)['"]?.*\n[^]*?^\s*\1$|(?:\||&&) *\n|[^]/my;
  const open = [];
  let code = '';
  for (let at = 0; at < script.length; ) {
    const isString = open.at(-1) === '"';
    const scanner = isString ? inString : inCode;
    scanner.lastIndex = at;
    const [token] = scanner.exec(script) ?? [script.slice(at)];
    at += token.length;
    if (token === (isString ? '"' : ')')) open.pop();
    else if (isString ? token === '$(' : token === '"' || token === '(') open.push(token);

    if (isString) code += /^["$]/.test(token) ? token : blank(token);
    else if (token[0] === '#') code += token.startsWith('# lint-bats: ') ? '#allowed' : '';
    else if (/^\$?'/.test(token)) code += `'${blank(token.slice(token.indexOf("'") + 1, -1))}'`;
    else if (/^(?:\\|<<)/.test(token)) code += blank(token);
    else code += token.length > 1 ? token.replace('\n', '\r') : token;
  }
  // Inside [[ ]] or (( )), && is part of one test, so the rule about && must not see it.
  return code.replace(/\[\[ .*? \]\]|\(\(.*\)\)/g, (test) => test.replaceAll('&&', 'and'));
}

for (const file of process.argv.slice(2)) {
  const lines = codeOf(readFileSync(file, 'utf8')).split('\n');
  const report = (/** @type {number} */ line, /** @type {string} */ advice) => {
    console.error(`${file}:${line}: ${advice}`);
    process.exitCode = 1;
  };
  if (file.endsWith('.bats') && !lines.some((line) => /^load .*common$/.test(line))) report(1, 'load common, which turns on pipefail');
  let number = 1;
  lines.forEach((line, index) => {
    for (const { pattern, advice, ahead = 1 } of line.endsWith('#allowed') ? [] : RULES) {
      const match = pattern.exec(lines.slice(index, index + ahead).join('\n').replaceAll('\r', ' '));
      if (match && match.index < line.length) report(number, advice);
    }
    number += line.split('\r').length;
  });
}
