import { percentText } from '../model/amounts.js';
import { briefAmount, briefName } from '../model/brief.js';
import { html } from './dom.js';
import { keptWhileSame } from '../model/kept.js';
import { heaviestFirst, originsOf } from '../model/origins.js';
import { readSource } from '../data/source.js';

/** @import { App } from './app.js' */
/** @import { Origins } from '../model/origins.js' */

const MOST_LINES = 200;
const CONTEXT_LINES = 3;
const TITLE_COLUMNS = 60;

/** The panel that lists the selected function's lines. */
export class FunctionPanel {
  /** @param {App} app */
  constructor(app) {
    const { model } = app;
    const origins = originsOf(model);
    this.app = app;
    this.element = html('div', { class: 'fo-function-panel', hidden: '', tabindex: 0, role: 'region', 'aria-label': 'Lines' });
    // In this panel the arrow keys scroll, and do not move between frames.
    this.element.addEventListener('keydown', (event) => event.key.startsWith('Arrow') && event.stopPropagation());
    this.source = keptWhileSame(() => [], () => readSource(model.profile));
    this.fillIfChanged = keptWhileSame(() => [model.tree, model.scope, model.picked], () => origins && this.fill(origins));
  }

  isOpen() {
    const { model } = this.app;
    return model.place.groupBy === 'line' && Boolean(originsOf(model)?.hasLines);
  }

  /** Called after each change of place or selection. */
  render() {
    const isOpen = this.isOpen();
    this.element.hidden = !isOpen;
    if (isOpen) this.fillIfChanged();
  }

  /**
   * Lists the selected function's lines, or those of all functions if none is selected.
   * @param {Origins} origins
   */
  fill(origins) {
    const { amounts, isDifferential, picked, profile, scope, tree } = this.app.model;
    const { texts, file: files, line: lines } = origins.details;
    /** @type {Map<string, number>} the function of each line */
    const owners = new Map();
    const weights = origins.addUp((origin) => {
      if (picked && profile.frameNames[origin] !== picked) return false;
      const key = files[origin] && lines[origin] ? `${files[origin]}:${lines[origin]}` : '0:0';
      owners.set(key, profile.frameNames[origin]);
      return key;
    });
    const ranked = heaviestFirst(weights);
    const self = ranked.reduce((sum, [, weight]) => sum + weight, 0);
    const listed = ranked.slice(0, MOST_LINES).map(([key]) => key.split(':').map(Number));
    const source = this.source();
    /** @type {(file: number, line: number, label: string) => HTMLElement} */
    const row = (file, line, label) => {
      const key = `${file}:${line}`;
      const weight = BigInt(Math.round(weights.get(key) ?? 0));
      const share = weight ? percentText(Number(weight), self) : '';
      const text = source.get(file)?.lines.get(line) ?? (picked || !file ? '' : briefName(tree.names.shown(owners.get(key) ?? 0), TITLE_COLUMNS));
      const element = html('div', { class: key === ranked[0][0] ? 'fo-row fo-hottest' : 'fo-row' },
        html('span', weight ? { title: amounts.exact(weight) } : {}, weight ? briefAmount(amounts, weight) : ''),
        html('b', {}, share), html('span', {}, label), html('span', {}, picked ? text : text.trim()));
      element.style.setProperty('--fo-share', share.replace('<', '') || '0%');
      return element;
    };
    /** @param {string} text */
    const heading = (text) => html('div', { class: 'fo-file' }, text);

    /** @type {HTMLElement[]} */
    const rows = [];
    const shownFiles = new Set(listed.map(([file]) => file));
    for (const file of shownFiles) {
      const text = source.get(file);
      if (text?.isNewer) rows.push(html('div', { class: 'fo-file fo-caveat' }, `${texts.raw(file)} is newer than the recording, so its text may not be what ran.`));
      if (!picked || !text) continue;
      // With source text, the lines are listed in the file's order, and with the lines around the hot ones.
      const hot = listed.filter(([each]) => each === file).map(([, line]) => line);
      const near = [...text.lines.keys()].filter((line) => hot.some((each) => Math.abs(each - line) <= CONTEXT_LINES));
      rows.push(heading(texts.raw(file)));
      [...new Set([...hot, ...near])].sort((a, b) => a - b).forEach((line, i, all) => {
        rows.push(row(file, line, String(line)));
        rows[rows.length - 1].classList.toggle('fo-after-gap', i > 0 && all[i - 1] < line - 1);
      });
    }
    const rest = listed.filter(([file]) => !picked || !source.has(file)).map(([file, line]) => row(file, line, file ? `${texts.raw(file)}:${line}` : 'no line'));
    const about = self ? `self weight by line${isDifferential ? ', after' : ''}` : 'no self weight';
    const cut = ranked.length > MOST_LINES ? `; the heaviest ${MOST_LINES} of ${ranked.length}` : '';
    this.element.replaceChildren(
      html('div', { class: 'fo-panel-title' },
        html('b', {}, picked ? briefName(tree.names.shown(picked), TITLE_COLUMNS) : 'All functions'), ` \u00b7 ${about}${scope.parent ? ' in the zoom' : ''}${cut}`),
      html('div', { class: 'fo-rows' }, ...rows), html('div', { class: 'fo-rows fo-ranked' }, ...rest));
    const hottest = /** @type {HTMLElement | null} */ (this.element.querySelector('.fo-hottest'));
    this.element.scrollTop = (hottest?.offsetTop ?? 0) - this.element.clientHeight / 2;
  }
}
