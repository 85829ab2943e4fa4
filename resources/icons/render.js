// Makes every PNG here from claw.svg: node resources/icons/render.js PATH-TO-CHROMIUM
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright';

const claw = readFileSync(path.join(import.meta.dirname, 'claw.svg'), 'utf8');
const clawIn = (colour) => claw.replace(/fill="[^"]*"/, `fill="${colour}"`);

const app = `
  <linearGradient id="coral" x2="0" y2="1"><stop stop-color="#fa8264"/><stop offset="1" stop-color="#e5533a"/></linearGradient>
  <rect x="5" y="5" width="54" height="54" rx="12.5" fill="url(#coral)"/>
  <g transform="translate(12.5 12.2) scale(.61)">${clawIn('#fff7f2')}</g>`;

// The states differ in shape, because macOS draws them all in one colour.
const badges = {
  idle: () => '',
  working: (colour) => `<circle cx="51" cy="51" r="9" fill="none" stroke="${colour ?? '#f0664a'}" stroke-width="6"/>`,
  'needs-you': (colour) => `<circle cx="51" cy="51" r="13" fill="${colour ?? '#f5b01e'}"/>`,
};
const tray = (badge, colour) => `
  <mask id="gap"><rect width="64" height="64" fill="#fff"/>${badge(colour) && '<circle cx="51" cy="51" r="17"/>'}</mask>
  <g mask="url(#gap)">${colour ? clawIn(colour) : claw}</g>${badge(colour)}`;

const browser = await chromium.launch({ executablePath: process.argv[2] });
const page = await browser.newPage();
async function render(name, size, drawing) {
  await page.setViewportSize({ width: size, height: size });
  await page.setContent(`<svg viewBox="0 0 64 64" style="position: fixed; inset: 0">${drawing}</svg>`);
  await page.screenshot({ path: path.join(import.meta.dirname, `${name}.png`), omitBackground: true });
}

await render('app', 256, app);
for (const [state, badge] of Object.entries(badges)) {
  await render(`tray-${state}`, 32, tray(badge));
  await render(`tray-${state}Template`, 16, tray(badge, '#000'));
  await render(`tray-${state}Template@2x`, 32, tray(badge, '#000'));
}
await browser.close();
