import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

const LINTER = fileURLToPath(new URL('../../tools/lint-bats.js', import.meta.url));

/** @param {string} script */
function lint(script) {
  const folder = mkdtempSync(join(tmpdir(), 'lint-bats-'));
  writeFileSync(join(folder, 'a.bats'), script);
  const result = spawnSync(process.execPath, [LINTER, 'a.bats'], { cwd: folder, encoding: 'utf8' });
  rmSync(folder, { recursive: true });
  return result;
}

const SOUND = String.raw`load common
[[ $a == b && $c == d ]]
if a && b; then c; fi
a && b || skip "no && here"
((a && b))
awk 'a && b
     ! c' # d && e
echo "a && $(b "<(c)")" $'\' && '
cat << 'END'
it's a && b
END
[ ! -e file ]
run a
[ "$status" = 1 ]
[ "$(a | head -n 1)" = "b" ]
a | head -c -3
for i in $(seq 3); do a; done
a <(yes) # lint-bats: the input is endless
`;

const UNSOUND = [
  ['a && b', 'left of &&'],
  ['(a && b)', 'left of &&'],
  ['[[ a == b ]] && [[ c == d ]]', 'left of &&'],
  ['if a; then b && c; fi', 'left of &&'],
  ['! grep a b', '! command'],
  ['for a in b; do ! c; done', '! command'],
  ['a | cmp - <(b)', '<(...)'],
  ['a || true', '|| true'],
  ['run -0 a | b', 'the pipe'],
  ['[ "$(a)" = "$(b "c")" ]', 'both sides'],
  ['[ "$output" = "$(b)" ]', 'both sides'],
  ['[ -z "$(a)" ]', 'also holds'],
  ['[[ $(a) != *b* ]]', 'also holds'],
  ['[ "$(a | grep -c b)" = 0 ]', 'also holds'],
  ['for a in $(b); do c; done', 'loop is skipped'],
  ['local a=$(b)', 'declaration'],
  ['[[ $a==b ]]', 'one word'],
  ['[ "$a = b" ]', 'one word'],
  ['a | grep -q b', 'stops early'],
  ['yes | head -n 3', 'stops early'],
  ['run a', 'any status'],
];

test('sound checks pass', () => {
  const { status, stderr } = lint(SOUND);
  assert.deepEqual([status, stderr], [0, '']);
});

test('each check that cannot fail is reported, with its line', () => {
  const { status, stderr } = lint(SOUND + UNSOUND.map(([line]) => `    ${line}\n`).join(''));
  assert.equal(status, 1);
  UNSOUND.forEach(([line, advice], index) => {
    const place = `a.bats:${SOUND.split('\n').length + index}: `;
    assert.ok(stderr.split('\n').some((report) => report.startsWith(place) && report.includes(advice)), line);
  });
});

test('a file must load the common setup', () => {
  assert.match(lint('a | b\n').stderr, /pipefail/);
});
