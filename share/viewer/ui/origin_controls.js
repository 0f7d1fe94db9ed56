import { button, html, setPressed } from './dom.js';
import { originsOf } from '../model/origins.js';

/** @import { App } from './app.js' */
/** @import { KeyLine } from './keys.js' */

/** @type {(choices: string[], current: string) => string} */
const choiceAfter = (choices, current) => choices[(choices.indexOf(current) + 1) % choices.length];

/** The buttons, keys and legend for a profile that has modules, files or lines. They add themselves to the toolbar. */
export class OriginControls {
  /** @param {App} app */
  constructor(app) {
    const { model, table, toolbar, graph: { colouring } } = app;
    const origins = originsOf(model);
    this.app = app;
    const toggleLines = () => app.go({ groupBy: model.place.groupBy === 'line' ? '' : 'line' }, { replace: true });
    const nextColours = () => colouring.applies() && app.go({ colourBy: choiceAfter(colouring.choices, colouring.field()) }, { replace: true });
    const nextGrouping = () => app.go({ groupBy: choiceAfter(['', ...table.groupings()], table.grouping()), table: true }, { replace: true });
    table.regroup = (groupBy) => groupBy === table.grouping() || app.go({ groupBy }, { replace: true });
    this.lines = button('Lines', 'Hottest lines of the selected function (L)', toggleLines);
    this.colours = button('Colours', 'Colour by name, module or kind (o)', nextColours);
    this.legend = html('div', { class: 'fo-colour-legend' });
    /** @type {KeyLine[]} lines for the help, whose keys work anywhere in the viewer */
    this.keys = [];
    if (origins?.hasLines) {
      toolbar.table.after(this.lines);
      this.keys.push(['Hottest lines of the selected function', { L: toggleLines }]);
    }
    if (colouring.choices.length > 1) {
      toolbar.byWidth.after(this.colours);
      (toolbar.footer || toolbar.element).append(this.legend);
      this.keys.push(['Colour by name, module or kind', { o: nextColours }]);
    }
    if (origins?.groupings.length) this.keys.push(['Group the table by function, module or file', { G: nextGrouping }]);
  }

  /** Called after each change of place or selection. */
  render() {
    const { model, functionPanel, graph: { colouring } } = this.app;
    setPressed(this.lines, functionPanel.isOpen());
    // While two ranges are compared, the button is disabled and not hidden. Otherwise the toolbar could lose a line,
    // and move the timeline during a drag.
    this.colours.hidden = !colouring.applies() && !model.baseline;
    this.colours.setAttribute('aria-disabled', String(!colouring.applies()));
    this.colours.textContent = `Colour: ${colouring.field() || (model.settings.diffusion ? 'width' : 'name')}`;
    this.legend.replaceChildren(...colouring.legend());
  }
}
