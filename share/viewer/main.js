import { App } from './ui/app.js';
import { html, svg } from './ui/dom.js';
import { Model } from './model/model.js';
import { askForHeight, signHiddenRows } from './ui/room.js';
import { readSettings } from './data/settings.js';
import { PackedProfile, SECTION, inflatePieces } from './data/unpack.js';

/** A packed tree shorter than this, in characters, is inflated whole before the first picture, since that is quick. */
const LEAST_LENGTH_FOR_TWO_STEPS = 250000;

/**
 * Puts the viewer in place of a graph's static picture. If this throws, the picture stays.
 * @param {SVGSVGElement} root
 */
async function openViewer(root) {
  const profile = root.querySelector('profile');
  if (profile?.getAttribute('version') !== '2') throw new Error('the packed tree has an unknown version');
  const pieces = [...profile.querySelectorAll('piece')].map((piece) => piece.textContent ?? '');
  const settings = readSettings(profile);
  // The samples are the last part of the data. The first picture needs them only if it is a chart, or if the URL may
  // ask for a range or a thread.
  const samplesCanWait = pieces[0]?.length >= LEAST_LENGTH_FOR_TWO_STEPS && !settings.opensOnChart && !location.hash && !location.search;
  const packed = new PackedProfile(await inflatePieces(pieces, samplesCanWait ? SECTION.stacks : undefined));
  const model = new Model(packed, settings);
  // Only samples and source text can have been left out, and source text needs details.
  const isPartial = samplesCanWait && (packed.hasSamples || packed.hasDetails);

  const ownsDocument = root.parentNode === document || root.matches('html.flashover-page > body > svg');
  const standalone = ownsDocument && window.parent === window;
  const app = new App(model, standalone);
  const host = svg('foreignObject', { width: '100%', height: '100%' }, app.element);
  // Without this, a phone lays the file out 980 pixels wide and shrinks it.
  if (standalone) host.append(html('meta', { name: 'viewport', content: 'width=device-width' }));
  const viewBox = root.getAttribute('viewBox') ?? '';
  const classes = ['fo-ready', ownsDocument ? 'fo-document' : 'fo-inline', standalone ? 'fo-standalone' : 'fo-guest'];
  root.style.setProperty('--fo-height', `${root.getAttribute('height')}px`);
  root.removeAttribute('viewBox');
  root.classList.add(...classes);
  root.append(host);
  try {
    const started = app.start(ownsDocument, isPartial ? async () => packed.addSections(await inflatePieces(pieces)) : null);
    if (ownsDocument) document.title = [settings.title, settings.subtitle].filter(Boolean).join(' \u00b7 ');
    signHiddenRows(app.graph);
    if (!standalone) askForHeight(root, app, ownsDocument);
    await started;
  } catch (error) {
    host.remove();
    root.classList.remove(...classes);
    root.setAttribute('viewBox', viewBox);
    throw error;
  }
}

const ownGraph = document.currentScript?.closest('svg');
if (ownGraph) openViewer(ownGraph).catch((error) => console.error('flashover: showing the static picture only:', error));
