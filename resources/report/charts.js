// Draws the `ChartGroup` of each `[data-charts]` element. It runs in the HTML report, after uPlot.

const Y_AXIS_PX = 64;
const X_AXIS_PX = 26;
const PHASE_LABEL_PX = 18;
const LIMIT_LABEL_PX = 104;
/** A chart whose values differ more than this many times gets a logarithmic scale. */
const LINEAR_SPAN = 50;

const plots = [];
const colors = new Map();

const font = (scale) => `${11 * scale}px ${getComputedStyle(document.body).fontFamily}`;
const px = (cssPixels) => cssPixels * devicePixelRatio;

/** A canvas knows neither variables nor `light-dark()`, so an element resolves them. */
function color(token, opacity = 100) {
  const value = `color-mix(in srgb, var(--${token}) ${opacity}%, transparent)`;
  if (!colors.has(value)) {
    const probe = document.body.appendChild(document.createElement('span'));
    probe.style.color = value;
    colors.set(value, getComputedStyle(probe).color);
    probe.remove();
  }
  return colors.get(value);
}

function amount(value, unit) {
  if (unit === 'ms' && value >= 1000) return amount(value / 1000, 's');
  const digits = value < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return `${value.toLocaleString('en-US', digits)}${unit === 'MB' ? ' ' : ''}${unit}`;
}

function clock(seconds) {
  if (seconds < 60) return `${Number(seconds.toFixed(2))}s`;
  const parts = { h: seconds / 3600, m: (seconds / 60) % 60, s: seconds % 60 };
  return Object.entries(parts)
    .flatMap(([unit, count]) => (count >= 1 ? `${Math.floor(count)}${unit}` : []))
    .join(' ');
}

const AXES = {
  seconds: {
    label: clock,
    incrs: [0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 86_400],
  },
  nines: {
    label: (nines) => `p${Number((100 - 100 / 10 ** nines).toFixed(Math.max(0, Math.ceil(nines) - 1)))}`,
    splits: (_plot, _axis, _min, max) =>
      [0, Math.log10(2), 1, 2, 3, 4, 5, 6, 7].filter((nines) => nines <= max),
  },
};

function element(parent, tag, className = '', text = '') {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function yScale({ lines, limits = [], unit }) {
  const values = lines.flatMap((line) => line.values).filter((value) => value !== null);
  const most = values.reduce((a, b) => Math.max(a, b));
  const least = values.reduce((a, b) => Math.min(a, b));
  // A limit far above the data would flatten it, and is left to the table.
  const top = Math.max(
    most,
    ...limits.map(({ value }) => value).filter((value) => value < 10 * most || !most),
  );
  if (unit === 'ms' && top > LINEAR_SPAN * least) {
    return { distr: 3, range: [10 ** Math.floor(Math.log10(least)), top * 2] };
  }
  return { range: [0, top * 1.15 || 1] };
}

/** With a halo, so that it can be read over a line. */
function label({ ctx }, text, x, y, fillStyle, textAlign) {
  ctx.save();
  ctx.setLineDash([]);
  Object.assign(ctx, { fillStyle, textAlign, textBaseline: 'bottom', font: font(devicePixelRatio) });
  Object.assign(ctx, { strokeStyle: color('surface'), lineWidth: px(4), lineJoin: 'round' });
  ctx.strokeText(text, x, y);
  ctx.fillText(text, x, y);
  ctx.restore();
}

function drawPhases(plot, phases, named) {
  const { ctx, bbox } = plot;
  const at = (seconds) =>
    Math.min(Math.max(plot.valToPos(seconds, 'x', true), bbox.left), bbox.left + bbox.width);
  ctx.save();
  phases.forEach(({ name, from, to }, index) => {
    const [left, width] = [at(from), at(to) - at(from)];
    ctx.fillStyle = color('text', 4);
    if (index % 2) ctx.fillRect(left, bbox.top, width, bbox.height);
    const fits = px(6 * name.length) < width;
    if (named && fits) label(plot, name, left + width / 2, bbox.top - px(3), color('text-muted'), 'center');
  });
  ctx.restore();
}

/** A limit with an `at` holds only there. The labels of the others stand side by side. */
function drawLimits(plot, limits) {
  const { ctx, bbox } = plot;
  const { min, max } = plot.scales.y;
  ctx.save();
  ctx.lineWidth = px(1);
  ctx.setLineDash([px(4), px(4)]);
  limits
    .filter(({ value, at = 0 }) => value >= min && value <= max && at <= plot.scales.x.max)
    .forEach(({ label: text, value, met, at }, index) => {
      const y = Math.round(plot.valToPos(value, 'y', true));
      const left = at ? plot.valToPos(at, 'x', true) - px(LIMIT_LABEL_PX / 2) : bbox.left;
      ctx.strokeStyle = color(met ? 'good' : 'bad');
      ctx.beginPath();
      ctx.moveTo(left, y);
      ctx.lineTo(left + (at ? px(LIMIT_LABEL_PX) : bbox.width), y);
      ctx.stroke();
      label(plot, text, left + px(6 + (at ? 0 : index * LIMIT_LABEL_PX)), y - px(2), ctx.strokeStyle, 'left');
    });
  ctx.restore();
}

/** The chart's title, and the values under the cursor. It returns the hook that updates them. */
function caption(figure, { axis, x }, { title, unit, lines }) {
  const row = element(figure, 'figcaption');
  element(row, 'b', '', title);
  const readings = lines.map((line) => element(row, 'span', line.label && `key ${line.color}`, line.label));
  const position = element(row, 'span', 'position');
  return ({ cursor: { idx } }) => {
    const pointed = Number.isInteger(idx);
    position.textContent = pointed ? `at ${AXES[axis].label(x[idx])}` : '';
    lines.forEach(({ label: name, values }, index) => {
      const reading = pointed ? (values[idx] === null ? '–' : amount(values[idx], unit)) : '';
      readings[index].textContent = `${name} ${reading}`;
    });
  };
}

function drawChart(parent, group, chart) {
  const figure = element(parent, 'figure');
  const named = chart === group.charts[0] && group.phases.length > 0;
  const last = chart === group.charts.at(-1);
  const { label: xLabel, ...xTicks } = AXES[group.axis];
  const scale = yScale(chart);
  const axis = { font: font(1), stroke: () => color('text-muted'), ticks: { show: false } };
  const grid = { stroke: () => color('line'), width: 1 };
  const yValues = (_plot, ticks) => ticks.map((tick) => (tick === null ? '' : amount(tick, chart.unit)));
  const decades = (_plot, ticks) => ticks.map((tick) => (/^1e/.test(tick.toExponential()) ? tick : null));
  const options = {
    width: figure.clientWidth,
    height: chart.height + (last ? X_AXIS_PX : 0) + (named ? PHASE_LABEL_PX : 0),
    padding: [named ? PHASE_LABEL_PX + 4 : 8, 20, last ? 0 : 8, 0],
    legend: { show: false },
    cursor: { y: false, sync: { key: group.axis }, points: { size: 6 } },
    scales: { x: { time: false, range: (_plot, min, max) => [min === group.x[0] ? 0 : min, max] }, y: scale },
    axes: [
      {
        ...axis,
        ...xTicks,
        grid,
        size: last ? X_AXIS_PX : 0,
        space: 70,
        values: (_plot, ticks) => ticks.map((tick) => (last ? xLabel(tick) : '')),
      },
      {
        ...axis,
        size: Y_AXIS_PX,
        space: scale.distr ? 8 : 26,
        values: yValues,
        ...(scale.distr ? { filter: decades, grid: { ...grid, filter: decades } } : { grid }),
      },
    ],
    series: [
      {},
      ...chart.lines.map((line) => ({
        stroke: () => color(line.color),
        fill: chart.lines.length === 1 ? () => color(line.color, 9) : undefined,
        width: 1.5,
        // A value between two gaps has no line to show it.
        points: {
          show: false,
          size: 4,
          filter: () =>
            line.values.flatMap((value, index, all) =>
              value !== null && (all[index - 1] ?? all[index + 1] ?? null) === null ? index : [],
            ),
        },
      })),
    ],
    hooks: {
      drawClear: [(plot) => drawPhases(plot, group.phases, named)],
      draw: [(plot) => drawLimits(plot, chart.limits ?? [])],
      setCursor: [caption(figure, group, chart)],
    },
  };
  const plot = new uPlot(options, [group.x, ...chart.lines.map(({ values }) => values)], figure);
  new ResizeObserver(() => plot.setSize({ width: figure.clientWidth, height: plot.height })).observe(figure);
  return plot;
}

for (const parent of document.querySelectorAll('[data-charts]')) {
  const group = JSON.parse(parent.dataset.charts);
  plots.push(...group.charts.map((chart) => drawChart(parent, group, chart)));
}

matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => {
  colors.clear();
  for (const plot of plots) plot.redraw(false);
});
