// The HTML report's script. It is joined to uPlot and charts.js, and shares their scope.
for (const parent of document.querySelectorAll('[data-charts]')) {
  const { recolor } = drawCharts(uPlot, parent, JSON.parse(parent.dataset.charts));
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', recolor);
}
