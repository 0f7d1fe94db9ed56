import assert from 'node:assert/strict';
import { test } from 'node:test';
import { weighExactly } from '../../share/viewer/data/column.js';
import { FunctionWeights } from '../../share/viewer/model/functions.js';
import { layOut } from '../../share/viewer/model/layout.js';
import { zoomShowing } from '../../share/viewer/model/navigate.js';
import { Search } from '../../share/viewer/model/search.js';
import { modelOf } from './pack.js';
import { parseFolded, randomProfile, startsWith, weightWhere } from './profiles.js';

/** What each view makes of a stack, below its root; null if the stack is not in the view. */
const REFOLD = {
  'top-down': (stack) => stack,
  'bottom-up': (stack) => [...stack].reverse(),
  callees: (stack) => (stack.includes('b') ? stack.slice(stack.indexOf('b') + 1) : null),
  callers: (stack) => (stack.includes('b') ? stack.slice(0, stack.indexOf('b')).reverse() : null),
};
const KINDS = { plain: {}, 'past 2^53': { scale: 2n ** 70n }, chart: { chart: true } };

const framesOf = (view, frame = view.root) => [frame, ...view.children(frame).flatMap((child) => framesOf(view, child))];

for (const [kind, options] of Object.entries(KINDS)) {
  const profile = randomProfile(3, options);

  for (const [viewKind, refold] of Object.entries(REFOLD)) {
    if (options.chart && viewKind === 'top-down') continue;
    test(`${viewKind}, ${kind}: every frame's total, self and matched weight`, () => {
      const model = modelOf(profile, options);
      model.go({ view: viewKind, subject: 'b', query: 'c|e' });
      const { view, tree, search } = model;
      const stacks = profile.map(([stack, weight]) => [refold(stack), weight]).filter(([stack]) => stack);
      const frames = framesOf(view);
      assert.equal(frames.length, 1 + new Set(stacks.flatMap(([stack]) => stack.map((_, i) => String(stack.slice(0, i + 1))))).size);
      for (const frame of frames) {
        const path = view.path(frame);
        const through = stacks.filter(([stack]) => startsWith(stack, path));
        const exact = (measure) => weighExactly(tree.widths, measure);
        assert.equal(exact(view.folding.total(frame.nodes)), weightWhere(through));
        assert.equal(
          exact(view.folding.matched(frame, search)),
          weightWhere(through, (stack) => stack.slice(Math.max(0, path.length - 1)).some((name) => /c|e/.test(name))));
        if (view.folding.self) assert.equal(exact(view.folding.self(frame)), weightWhere(through, (stack) => stack.length === path.length));
      }
    });
  }

  test(`functions, ${kind}: recursion is counted once`, () => {
    const { tree } = modelOf(profile, options);
    const weights = new FunctionWeights(tree, 0);
    const ranking = weights.ranked('self');
    const selfOf = (name) => weightWhere(profile, (stack) => stack.at(-1) === tree.names.raw(name));
    assert.equal(ranking.length, 7);
    ranking.forEach((name, rank) => {
      assert.equal(weighExactly(tree.widths, weights.measure('self', name)), selfOf(name));
      assert.equal(weighExactly(tree.widths, weights.measure('total', name)), weightWhere(profile, (stack) => stack.includes(tree.names.raw(name))));
      assert.ok(rank === 0 || selfOf(ranking[rank - 1]) >= selfOf(name));
    });
  });
}

for (const viewKind of Object.keys(REFOLD)) {
  test(`${viewKind}: stepping visits every match, heaviest first, both ways, and wraps`, () => {
    const model = modelOf(randomProfile(4));
    model.go({ view: viewKind, subject: 'b', query: 'b|f', byWidth: true });
    const { view, search } = model;
    const matches = framesOf(view).filter(({ name }) => search.hits[name]);
    assert.ok(matches.length > 5);
    const visited = matches.map(() => model.stepToMatch(false));
    assert.deepEqual(visited.map(({ total }) => total), matches.map(({ total }) => total).sort((a, b) => b - a));
    assert.ok(matches.every((match) => visited.includes(match)));
    assert.ok(model.stepToMatch(false) === visited[0]);
    for (const match of visited.reverse()) assert.ok(model.stepToMatch(true) === match);
  });
}

for (const [viewKind, refold] of Object.entries(REFOLD)) {
  test(`${viewKind}, differential: both columns are exact whichever is drawn`, () => {
    // Only one column is past 2^53, and some stacks are new or gone.
    const profile = randomProfile(5).map(([stack, weight], i) => [stack, i % 3 ? weight : 0n, i % 3 === 1 ? 0n : weight * 2n ** 60n + 1n]);
    const sides = [1, 2].map((side) => profile.map((line) => [refold(line[0]), line[side]]).filter(([stack]) => stack));
    const model = modelOf(profile);
    for (const [widths, drawn] of Object.entries({ before: sides[0], after: sides[1], both: sides.flat() })) {
      model.go({ view: viewKind, subject: 'b', query: 'g', widths });
      const { view, tree, search } = model;
      assert.ok(framesOf(view).length > 20);
      for (const frame of framesOf(view)) {
        const path = view.path(frame);
        const through = (stack) => startsWith(stack, path);
        const matching = (stack) => through(stack) && stack.slice(Math.max(0, path.length - 1)).includes('g');
        assert.equal(weighExactly(tree.widths, view.folding.total(frame.nodes)), weightWhere(drawn, through));
        assert.deepEqual(model.weighColumns(view.folding.total(frame.nodes)), sides.map((side) => weightWhere(side, through)));
        assert.deepEqual(model.weighColumns(view.folding.matched(frame, search)), sides.map((side) => weightWhere(side, matching)));
      }
    }
  });
}

for (const [viewKind, refold] of Object.entries(REFOLD).slice(1)) {
  test(`${viewKind} within a zoom counts only the stacks through it`, () => {
    const profile = randomProfile(3);
    const model = modelOf(profile);
    model.go({ view: viewKind, subject: 'b', within: ['a'] });
    const stacks = profile.filter(([stack]) => stack[0] === 'a').map(([stack, weight]) => [refold(stack), weight]).filter(([stack]) => stack);
    assert.ok(framesOf(model.view).length > 3);
    for (const frame of framesOf(model.view)) {
      assert.equal(BigInt(frame.total), weightWhere(stacks, (stack) => startsWith(stack, model.view.path(frame))));
    }
  });
}

test('the zoom, the selection and the search are kept when the tree is replaced', () => {
  const model = modelOf(parseFolded('a;b;c 1\n a;d;c 2'));
  model.go({ zoom: ['a'], query: 'c' });
  model.selected = model.view.follow(['a', 'b', 'c']);
  model.tree = modelOf(parseFolded('a;b;c 5\n a;c;d 7\n b 1')).tree;
  model.go({});
  assert.deepEqual([model.zoom.total, model.selected.total, model.view.matched(model.zoom, model.search)], [12, 5, 12]);
});

test('every frame of a chart has a place of its own', () => {
  const model = modelOf(randomProfile(6), { chart: true });
  for (const frame of framesOf(model.view).filter(({ name }) => name)) {
    model.go({}, frame);
    const { place } = model;
    model.go(model.home);
    model.go(place);
    assert.ok(model.zoom === frame);
  }
});

test('a query is plain text if it occurs in a name, and otherwise a regular expression', () => {
  const model = modelOf(parseFolded('operator() 1\n f(int) 2\n Read 4\n read_[k] 8'));
  const matched = (query, ignoreCase = false) => {
    model.go({ query, ignoreCase });
    return model.view.matched(model.zoom, model.search);
  };
  assert.deepEqual(['operator(', 'f(int)', '^read$', 'all', '['].map((query) => matched(query)), [1, 2, 8, 0, 0]);
  assert.equal(model.stepToMatch(false), undefined);
  assert.equal(matched('^read$', true), 12);
});

test('a place that the profile lacks becomes the nearest one that it has', () => {
  const model = modelOf(parseFolded('a;b;c 1'));
  model.go({ zoom: ['a', 'b', 'gone', 'c'] });
  assert.deepEqual(model.place.zoom, ['a', 'b']);
  model.go({ view: 'callers', subject: 'gone', zoom: ['a'] });
  assert.deepEqual(model.place, model.home);
});

test('a stack is given outermost caller first in every view', () => {
  const model = modelOf(parseFolded('a;b;c 1'));
  for (const place of [{ view: 'bottom-up', zoom: ['c', 'b', 'a'] }, { view: 'callers', subject: 'c', zoom: ['b', 'a'] }, { view: 'callees', subject: 'a', zoom: ['b', 'c'] }]) {
    model.go(place);
    assert.equal(model.stack(model.zoom), 'a;b;c');
  }
});

const layoutOf = (model, width) => layOut(model.view, model.zoom, width, model.fullWeight(), model.search);
const boxesOf = (model, row) => row.boxes.map(({ frame, x, width }) => [model.tree.names.shown(frame.name), x, width]);

test('thin frames join into runs, and show a match that lies beyond them', () => {
  const model = modelOf(parseFolded('a 400\n b 1\n c;needle 1\n d 398'));
  model.go({ query: 'needle' });
  const rows = layoutOf(model, 100);
  assert.equal(rows.length, 2);
  assert.deepEqual(boxesOf(model, rows[1]), [['a', 0, 50], ['d', 50.25, 49.75]]);
  assert.deepEqual(rows[1].thin, [{ x: 50, width: 0.25 }]);
  assert.deepEqual(rows[1].thinMatches, [{ x: 50, width: 1 }]);
  assert.deepEqual(model.view.path(zoomShowing(model.view.follow(['c', 'needle']))), ['c']);
});

test('a chart keeps its order and leaves its gaps blank', () => {
  const model = modelOf(parseFolded('m;z 1\n m 2\n m;a 4\n m;z 1'), { chart: true, byWidth: true });
  model.go({});
  assert.deepEqual(boxesOf(model, layoutOf(model, 80)[2]), [['z', 0, 10], ['a', 30, 40], ['z', 70, 10]]);
});

test('a stack 20,000 deep can be laid out, searched and zoomed in each view', () => {
  const model = modelOf([[[...Array(19999).fill('f'), 'leaf'], 1n]]);
  for (const view of ['top-down', 'bottom-up']) {
    model.go({ view, query: 'leaf', zoom: [] });
    assert.equal(layoutOf(model, 100).length, 20001);
    model.go({}, model.stepToMatch(false));
    assert.equal(model.place.zoom.at(-1), 'leaf');
  }
});

test('a search finds the same nodes whether its names are rare or common', () => {
  const { tree } = modelOf([...randomProfile(5), ...parseFolded('a;rare 1\nb;c;rare;d 1')]);
  const { length } = tree.name;
  for (const wanted of [['rare'], ['a', 'b', 'rare'], [...'abcdefg']]) {
    const hits = new Uint8Array(tree.names.count);
    for (const name of wanted) hits[tree.names.find(name)] = 1;
    const search = new Search(tree, hits);
    const found = [];
    for (let node = search.next(0, length); node < length; node = search.next(node + 1, length)) found.push(node);
    assert.deepEqual(found, [...tree.name.keys()].filter((node) => wanted.includes(tree.names.raw(tree.name[node]))));
  }
});
