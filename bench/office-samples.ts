// What bench/office-pages.ts writes: a usual case of each kind, one that is hard to lay out, and one in Chinese.
const regions = ['North', 'South', 'East', 'West', 'Online'];
const thisWeek = [48_200, 39_150, 52_900, 27_400, 61_750];
const lastWeek = [45_100, 41_300, 47_600, 31_900, 52_200];
const byRegion = {
  type: 'column',
  title: 'Revenue by region',
  categories: regions,
  series: [
    { name: 'This week', values: thisWeek },
    { name: 'Last week', values: lastWeek },
  ],
  format: '$#,##0',
};
const trend = {
  type: 'line',
  title: 'Weekly revenue',
  categories: ['W7', 'W8', 'W9', 'W10', 'W11', 'W12'],
  series: [{ name: 'Revenue', values: [198_000, 204_500, 201_300, 212_800, 218_100, 229_400] }],
  format: '$#,##0',
};
const shares = { ...byRegion, type: 'pie', title: 'Share of revenue', series: byRegion.series.slice(0, 1) };
const chinese = {
  type: 'bar',
  title: '各地区销售额（万元）',
  categories: ['华东', '华南', '华北', '西南'],
  series: [{ name: '销售额', values: [128.5, 96.2, 74.8, 41.3] }],
};
const prose = 'Two large orders slipped into next week because the carrier missed its pick-up at the warehouse. ';
const 段落 = '本周华东地区销售额继续增长，主要来自新客户的首批订单，以及线上渠道的促销活动。';
const many = (count, make) => Array.from({ length: count }, (_, place) => make(place));

const sales = {
  name: 'Sales',
  columns: [
    'Region',
    'Week of',
    { header: 'This week', format: '$#,##0', total: true },
    { header: 'Last week', format: '$#,##0', total: true },
    { header: 'Growth', format: '0.0%', formula: '=[This week]/[Last week]-1' },
  ],
  rows: regions.map((region, place) => [region, '2026-03-16', thisWeek[place], lastWeek[place]]),
  charts: [{ type: 'column', title: 'Revenue by region', categories: 'Region', series: ['This week', 'Last week'] }],
};

const report = `# Weekly sales report

Revenue rose **5.2%** to $229,400, led by *Online*. See [the dashboard](https://example.com/sales).[^1]

## By region

| Region | This week | Last week | Note |
|---|---|---|---|
${regions.map((region, place) => `| ${region} | ${thisWeek[place]} | ${lastWeek[place]} | ${place === 3 ? prose : ''} |`).join('\n')}

[chart 1]

## Next steps

1. Call the carrier
   - Ask for a \`credit\` note
2. Move stock

> ${prose}

- [x] Forecast sent
- [ ] Prices checked

## 本周小结

**要点：**${段落.repeat(3)}

[^1]: Before returns.`;

export const SAMPLES = {
  'weekly.pptx': {
    slides: [
      { title: 'Weekly sales', subtitle: 'Week 12, 16 to 22 March 2026' },
      {
        title: 'Revenue rose 5.2% to $229,400',
        figures: [
          { label: 'Revenue', value: '$229,400', note: '+5.2% on last week' },
          { label: 'Orders', value: 1284, note: '+3.1% on last week' },
          { label: 'Average order', value: '$179', note: '+2.0% on last week' },
          { label: 'Best region', value: 'Online', note: '27% of revenue' },
        ],
        chart: trend,
      },
      {
        title: 'Online and East made the gain',
        chart: byRegion,
        bullets: ['**Online** grew 18%', '**West** fell 14%', `  ${prose}`, 'North and South held'],
        notes: 'Mention the carrier.',
      },
      {
        title: 'Online is now over a quarter of revenue',
        subtitle: 'Revenue by region, before returns',
        chart: shares,
        table: {
          columns: ['Region', 'This week', 'Last week'],
          rows: regions.map((region, place) => [region, thisWeek[place], lastWeek[place]]),
        },
      },
      { title: '华东地区继续领先', chart: chinese, bullets: [`**要点：**${段落}`, 段落] },
      { title: 'Next steps', bullets: ['Call the carrier about the missed pick-up', 'Move stock from West to Online'] },
    ],
  },
  'crowded.pptx': {
    slides: [
      { title: prose.repeat(2), subtitle: prose.repeat(3) },
      { title: prose.repeat(2), bullets: [...many(5, () => prose.repeat(2)), prose.repeat(24), 'W'.repeat(200)] },
      {
        title: 'Thirty rows',
        table: {
          columns: ['Order id', 'Amount', 'Note'],
          rows: many(30, (place) => [10_000 + place, place * 417.5, place % 9 ? '' : prose.repeat(2)]),
        },
      },
      {
        title: '很长的表格',
        table: {
          columns: ['地区', '说明'],
          rows: [
            ['华东', 段落.repeat(4)],
            ['华南', 段落.repeat(30)],
          ],
        },
      },
      { title: '很长的文字', bullets: many(5, () => 段落.repeat(3)) },
      {
        title: 'Twelve columns',
        table: {
          columns: many(12, (place) => `Quarter ${place}`),
          rows: many(6, () => many(12, (place) => 1_234_567 + place)),
        },
        bullets: [prose],
      },
      {
        title: 'Figures alone',
        figures: many(6, () => ({
          label: 'Average order value online',
          value: '$12,229,400',
          note: 'Up on the same week of last year',
        })),
      },
    ],
  },
  'report.docx': { markdown: report, charts: [byRegion, chinese, { ...byRegion, title: 'Stacked', stacked: true }] },
  'sales.xlsx': {
    sheets: [
      sales,
      {
        name: '销售 汇总',
        columns: ['地区', { header: '销售额', format: '¥#,##0.00', total: true }, '说明'],
        rows: [
          ['华东', 1285.5, 段落.repeat(2)],
          ['华南', { formula: '=SUM(Sales!C2:C6)/100' }, '=not a formula'],
        ],
        charts: [{ type: 'pie', title: '占比', categories: '地区', series: ['销售额'] }],
      },
    ],
  },
};

export const EDITS = {
  'sales.xlsx': {
    sheet: 'Sales',
    append_rows: [{ Region: 'Export', 'Week of': '2026-03-16', 'This week': 12_000, 'Last week': 9000 }],
    add_columns: [{ header: 'Change', formula: '=[This week]-[Last week]', format: '$#,##0', total: true }],
    add_charts: [{ type: 'bar', title: 'Change', categories: 'Region', series: ['Change'] }],
  },
  'report.docx': { replace: [{ find: 'rose 5.2% to', with: 'grew to' }] },
};
